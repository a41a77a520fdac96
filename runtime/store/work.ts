import type { ControlledTransaction } from "kysely";
import { ToolError } from "../base/tool-error.js";
import { assertFits, type Keeper } from "./fit.js";
import type { Database, SystemTables } from "./tables.js";

/** One call's use of a database other than the store. */
export interface Session {
  readonly db: Database;
  /** From here on, its statements are one transaction. */
  begin(): Promise<void>;
  commit(): Promise<void>;
  /** Stops its statement and undoes its writes. */
  abandon(): void;
}

export interface Workplace extends Keeper {
  readonly sources?: ReadonlyMap<string, { session(): Session }>;
}

/**
 * One call's use of the store. It reads without waiting until its first write, then holds the writer to the end, so
 * that its writes and its audit entry commit together or not at all.
 */
export class Work {
  readonly #keeper: Workplace;
  readonly #limitMs: number | undefined;
  #transaction: ControlledTransaction<SystemTables> | undefined;
  #sessions: Map<string, Session> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;
  #broken: { readonly error: unknown } | undefined;

  /** `limitMs` is the call's time limit, at which a database server ends the transaction even if this process cannot. */
  constructor(keeper: Workplace, limitMs?: number) {
    this.#keeper = keeper;
    this.#limitMs = limitMs;
  }

  /** For use inside a step: a source, or the store, as this call sees it. */
  db(source?: string): Database {
    return source === undefined ? (this.#transaction ?? this.#keeper.store.reader) : this.#session(source).db;
  }

  read<T>(step: (db: Database) => Promise<T>): Promise<T> {
    return this.#enqueue(() => step(this.db()));
  }

  write<T>(step: (db: Database) => Promise<T>, source?: string): Promise<T> {
    return this.#enqueue(async () => {
      try {
        if (source !== undefined) await this.#session(source).begin();
        else if (!this.#transaction) await this.#begin();
        return await step(this.db(source));
      } catch (error) {
        // A refusal comes before a step's first change. Anything else may leave half of one, even if it is caught.
        if (!(error instanceof ToolError)) this.#broken = { error };
        throw error;
      }
    });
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
  async commit(last?: (transaction: Database | undefined) => Promise<void>): Promise<void> {
    for (const session of this.#sessions?.values() ?? []) await session.commit();
    await last?.(this.#transaction);
    await this.#transaction?.commit().execute();
    this.#transaction = undefined;
  }

  /** Undoes every write at once, also under a step that is still waiting for something. */
  async abandon(): Promise<void> {
    this.#closed = true;
    for (const session of this.#sessions?.values() ?? []) session.abandon();
    const transaction = this.#transaction;
    this.#transaction = undefined;
    await transaction?.rollback().execute();
  }

  #session(source: string): Session {
    this.assertOpen();
    this.#sessions ??= new Map();
    const session = this.#sessions.get(source) ?? this.#keeper.sources?.get(source)?.session();
    if (!session) throw new Error(`The server has no source ${source}.`);
    this.#sessions.set(source, session);
    return session;
  }

  async #begin(): Promise<void> {
    const writer = this.#keeper.store.writerFor?.({ limitMs: this.#limitMs, isWanted: () => !this.#closed });
    const transaction = await (writer ?? this.#keeper.store.writer).startTransaction().execute();
    this.#transaction = transaction;
    if (this.#closed) await this.abandon();
    this.assertOpen();
    // A step that is refused here has not begun, and no later one may.
    await assertFits(this.#keeper, transaction).catch((error) => {
      this.#broken = { error };
      throw error;
    });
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
