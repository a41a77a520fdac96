import type { ControlledTransaction } from "kysely";
import { ToolError } from "../base/tool-error.js";
import { assertFits, type Keeper } from "./fit.js";
import type { Insert } from "./insert-rows.js";
import { insertRows } from "./insert-rows.js";
import { beginWrite, NEW_ROWS } from "./store.js";
import type { Database, SystemTables } from "./tables.js";

/** One call's use of a database other than the store. */
export interface Session {
  readonly db: Database;
  /** From here on, its statements are one transaction. */
  begin(): Promise<void>;
  /** Whether it had begun. */
  commit(): Promise<boolean>;
  /** Stops its statement and undoes its writes. */
  abandon(): void;
}

export interface Workplace extends Keeper {
  readonly sources?: ReadonlyMap<string, { session(): Session }>;
}

/** Where a write goes: to a source, or to the store or one part of it. */
interface Destination {
  readonly source?: string;
  readonly part?: string;
}

/** What a call's work is held to. */
export interface Terms {
  /** Its time limit, at which a database server ends the transaction even if this process cannot. */
  readonly timeoutMs?: number;
  /** All that it may write lies in one part of the store, which its first write names. */
  readonly writesOnePart?: boolean;
}

/**
 * One call's use of the store. It reads without waiting until its first write, then keeps its turn to the end, so
 * that its writes and its audit entry commit together or not at all.
 */
export class Work {
  readonly #keeper: Workplace;
  readonly #terms: Terms;
  #added: Insert[] = [];
  #transaction: ControlledTransaction<SystemTables> | undefined;
  #sessions: Map<string, Session> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;
  #hasSaved = false;
  #broken: { readonly error: unknown } | undefined;

  constructor(keeper: Workplace, terms: Terms = {}) {
    this.#keeper = keeper;
    this.#terms = terms;
  }

  get limitMs(): number | undefined {
    return this.#terms.timeoutMs;
  }

  get hasSaved(): boolean {
    return this.#hasSaved;
  }

  /** For use inside a step: a source, or the store, as this call sees it. */
  db(source?: string): Database {
    // An ended call has no transaction, and on a database server the reader would commit its write.
    this.assertOpen();
    return source === undefined ? (this.#transaction ?? this.#keeper.store.reader) : this.#session(source).db;
  }

  read<T>(step: (db: Database) => Promise<T>): Promise<T> {
    return this.#enqueue(() => step(this.db()));
  }

  write<T>(step: (db: Database) => Promise<T>, { source, part }: Destination = {}): Promise<T> {
    return this.#enqueue(async () => {
      try {
        if (source !== undefined) await this.#session(source).begin();
        else if (!this.#transaction) await this.#begin(part);
        return await step(this.db(source));
      } catch (error) {
        // A refusal comes before a step's first change. Anything else may leave half of one, even if it is caught.
        if (!(error instanceof ToolError)) this.#broken = { error };
        throw error;
      }
    });
  }

  /**
   * For new rows that depend on no others, and that the call does not go on to read. Unless it writes more, they wait
   * for its commit, which they can then share with other calls.
   */
  add(step: () => Promise<readonly Insert[]>): Promise<void> {
    return this.#enqueue(async () => {
      const inserts = await step();
      if (this.#transaction) await insertRows(this.#keeper.store.queries, this.#transaction, inserts);
      else this.#added.push(...inserts);
    });
  }

  /** Hands over the rows that wait, to someone who will commit them. */
  takeAdded(): Insert[] {
    return this.#added.splice(0);
  }

  /** Waits for the steps that were started, and takes no more. */
  async settle(): Promise<void> {
    for (let seen: unknown; seen !== this.#queue; ) {
      seen = this.#queue;
      await seen;
    }
    this.#closed = true;
    if (this.#broken) throw this.#broken.error;
  }

  /** Runs `last` inside the transaction, if a write began one, and commits. */
  async commit(last?: (transaction: Database | undefined) => Promise<unknown>): Promise<void> {
    for (const session of this.#sessions?.values() ?? []) if (await session.commit()) this.#hasSaved = true;
    if (this.#added.length > 0) await this.#begin(NEW_ROWS, () => true);
    await last?.(this.#transaction);
    await this.#transaction?.commit().execute();
    this.#transaction = undefined;
  }

  /** Undoes every write at once, also under a step that is still waiting for something. */
  async abandon(): Promise<void> {
    this.#closed = true;
    this.#added = [];
    for (const session of this.#sessions?.values() ?? []) session.abandon();
    const transaction = this.#transaction;
    this.#transaction = undefined;
    await transaction?.rollback().execute();
  }

  #session(source: string): Session {
    this.#sessions ??= new Map();
    const session = this.#sessions.get(source) ?? this.#keeper.sources?.get(source)?.session();
    if (!session) throw new Error(`The server has no source ${source}.`);
    this.#sessions.set(source, session);
    return session;
  }

  async #begin(part: string | undefined, isWanted = () => !this.#closed): Promise<void> {
    const { store } = this.#keeper;
    const transaction = await beginWrite(store, {
      limitMs: this.limitMs,
      part: this.#terms.writesOnePart ? part : undefined,
      isWanted,
    });
    this.#transaction = transaction;
    if (!isWanted()) {
      await this.abandon();
      this.assertOpen();
    }
    try {
      await assertFits(this.#keeper, transaction);
      await insertRows(store.queries, transaction, this.takeAdded());
    } catch (error) {
      // A step that is refused here has not begun, and no later one may.
      this.#broken = { error };
      throw error;
    }
  }

  /** Steps run one after another, so that a handler's parallel updates cannot interleave their reads and writes. */
  #enqueue<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => {
      this.assertOpen();
      return step();
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** For a long step, which should not go on after its call has ended. */
  assertOpen(): void {
    if (this.#broken) throw this.#broken.error;
    if (this.#closed) throw new ToolError("unavailable", "This call has ended, so its records are out of reach.");
  }
}
