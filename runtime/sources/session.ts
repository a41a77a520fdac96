import { DummyDriver, Kysely, type QueryResult } from "kysely";
import { ToolError } from "../base/tool-error.js";
import { within } from "../base/within.js";
import type { Repeated } from "../store/compiled-queries.js";
import type { Read, SharedTrips, Trip } from "../store/shared-trips.js";
import type { Database } from "../store/tables.js";
import type { Session } from "../store/work.js";
import { inQuerySpan } from "../telemetry/spans.js";
import type { Kind } from "./kind.js";
import type { SourceLink, Use } from "./link-pool.js";
import { CONNECT_MS, type LinkPool } from "./link-pool.js";

/** A source cannot do what was asked, through no fault of the call's. The message names no host, user or statement. */
export class SourceFailure extends ToolError {
  constructor(
    message: string,
    /** For the log and for whoever starts the server. */
    readonly detail: string,
    /** It may pass by itself. */
    readonly isAway = false,
  ) {
    super("unavailable", message);
  }
}

/** What a session needs of its source. */
export interface Lender {
  readonly kind: Kind;
  readonly pools: Readonly<Record<Use, LinkPool>>;
  /** If its links have `readEach`. */
  readonly trips?: SharedTrips;
  /** The error as a caller should get it. */
  failure(error: unknown): unknown;
}

const ended = (): ToolError => new ToolError("unavailable", "This call has ended, so its records are out of reach.");

/** One call's use of one source. It borrows a link for each statement until its first write, and then keeps one. */
export class SourceSession implements Session {
  readonly db: Database;
  /** Each link that it has now, with its pool. */
  readonly #borrowed = new Map<SourceLink, LinkPool>();
  #writer: SourceLink | undefined;
  #running = 0;
  #over: unknown;

  constructor(private readonly lender: Lender) {
    const connection = { executeQuery: (query: Repeated) => this.#execute(query) };
    const driver = Object.assign(new DummyDriver(), { acquireConnection: async () => connection });
    this.db = new Kysely({ dialect: { ...lender.kind.kysely, createDriver: () => driver } });
  }

  async begin(): Promise<void> {
    if (this.#writer) return;
    this.#writer = await this.#borrow("write");
    await this.#query("begin", []);
  }

  async commit(): Promise<boolean> {
    if (!this.#writer) return false;
    this.#assertOpen();
    await this.#query("commit", []).catch((error) => {
      // A constraint may be deferred to the commit.
      if (!this.#over)
        throw error instanceof ToolError ? error : new ToolError("conflict", "The database refused this change.");
      throw new ToolError("unavailable", "The database went away as it saved. Check whether the change was made.");
    });
    this.#giveBack(this.#writer, true);
    this.#writer = undefined;
    return true;
  }

  /** It waits for nothing, since the source may never answer. A link that is closed has its transaction undone. */
  abandon(): void {
    const writer = this.#writer;
    const isQuiet = this.#running === 0 && !this.#over;
    this.#over ??= ended();
    this.#writer = undefined;
    for (const link of [...this.#borrowed.keys()]) {
      if (link !== writer || !isQuiet) this.#giveBack(link, false);
      else
        within(CONNECT_MS, link.query("rollback", []), ended).then(
          () => this.#giveBack(link, true),
          () => this.#giveBack(link, false),
        );
    }
  }

  /** For a session that is several calls' way to the source, and used for nothing else. */
  readEach(reads: readonly Read[]): Trip {
    const rows = this.#onLink(reads[0]?.text ?? "", (link) => link.readEach?.(reads) as Promise<unknown[][]>);
    return { rows, giveUp: () => this.abandon() };
  }

  async #execute({ sql: text, parameters: values, isRepeated }: Repeated): Promise<QueryResult<unknown>> {
    const { trips } = this.lender;
    if (!isRepeated || this.#writer || !trips) return this.#query(text, values, isRepeated);
    this.#assertOpen();
    return { rows: await trips.read({ text, values }, async () => (await this.#query(text, values, true)).rows) };
  }

  #query(text: string, values: readonly unknown[], isRepeated?: boolean): Promise<QueryResult<unknown>> {
    return this.#onLink(text, (link) => link.query(text, values, isRepeated));
  }

  async #onLink<T>(text: string, send: (link: SourceLink) => Promise<T>): Promise<T> {
    this.#assertOpen();
    const link = this.#writer ?? (await this.#borrow("read"));
    let isSound = true;
    this.#running++;
    try {
      return await inQuerySpan(this.lender.kind.name, text, () => send(link));
    } catch (error) {
      this.#assertOpen();
      isSound = this.lender.kind.refusalOf(error) !== undefined;
      const failure = this.lender.failure(error);
      if (!isSound && link === this.#writer) this.#over = failure;
      throw failure;
    } finally {
      this.#running--;
      if (link !== this.#writer || !isSound) this.#giveBack(link, isSound);
    }
  }

  async #borrow(use: Use): Promise<SourceLink> {
    const pool = this.lender.pools[use];
    const link = await pool
      .take(() => this.#assertOpen())
      .catch((error) => Promise.reject(this.#over ?? this.lender.failure(error)));
    this.#borrowed.set(link, pool);
    if (this.#over) this.#giveBack(link, true);
    this.#assertOpen();
    return link;
  }

  #giveBack(link: SourceLink, isSound: boolean): void {
    this.#borrowed.get(link)?.giveBack(link, isSound);
    this.#borrowed.delete(link);
  }

  #assertOpen(): void {
    if (this.#over) throw this.#over;
  }
}
