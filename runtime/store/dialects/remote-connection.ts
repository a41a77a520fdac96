import { CompiledQuery, type DatabaseConnection, type QueryResult } from "kysely";
import { within } from "../../base/within.js";
import type { Repeated } from "../compiled-queries.js";
import type { Read } from "../shared-trips.js";
import { type DatabaseDown, down } from "./database-down.js";

/** One connection to a database server, taken from its library's pool. */
export interface Link {
  query(query: Repeated): Promise<QueryResult<unknown>>;
  /** Where the protocol can: several reads in one round trip. */
  readEach?(reads: readonly Read[]): Promise<unknown[][]>;
  release(): void;
  destroy(): void;
}

/** A server that is stopped or cut off answers nothing at all, and no caller should wait for that. */
export const silence = (): Error => new Error("The database did not answer.");

/** A link with a time limit on each statement, which is closed as soon as its state is in doubt. */
export class Connection implements DatabaseConnection {
  readonly #link: Link;
  readonly #isRefusal: (error: unknown) => boolean;
  readonly #timeoutMs: number;
  #lost: DatabaseDown | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #repeating: NodeJS.Timeout | undefined;

  constructor(link: Link, isRefusal: (error: unknown) => boolean, timeoutMs: number) {
    this.#link = link;
    this.#isRefusal = isRefusal;
    this.#timeoutMs = timeoutMs;
  }

  executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    return this.#inOrder(() => this.#run(() => this.#link.query(query))) as Promise<QueryResult<Row>>;
  }

  readEach(reads: readonly Read[]): Promise<unknown[][]> {
    return this.#run(() => this.#link.readEach?.(reads) as Promise<unknown[][]>);
  }

  streamQuery(): never {
    throw new Error("The store does not stream. Read in pages.");
  }

  /**
   * Runs a statement that begins, limits or ends a transaction, and gives false if it fails as `isExpected`. Any other
   * failure closes the connection, which makes the server roll back and free the lock.
   */
  steer(statement: string, isExpected?: (error: unknown) => boolean): Promise<boolean> {
    return this.#inOrder(() =>
      this.#run(() => this.#link.query(CompiledQuery.raw(statement))).then(
        () => true,
        (error) => (isExpected?.(error) ? false : Promise.reject(this.#lose(error))),
      ),
    );
  }

  /** Runs `step` again and again, `ms` after each has ended, until one fails or `stopRepeating` is called. */
  repeat(ms: number, step: () => Promise<unknown>): void {
    const timer = setTimeout(() => step().then(again, () => {}), ms).unref();
    const again = () => this.#repeating === timer && timer.refresh();
    this.#repeating = timer;
  }

  stopRepeating(): void {
    clearTimeout(this.#repeating);
    this.#repeating = undefined;
  }

  get isLost(): boolean {
    return this.#lost !== undefined;
  }

  release(): void {
    if (!this.#lost) this.#link.release();
  }

  #inOrder<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#last.then(step);
    this.#last = result.catch(() => {});
    return result;
  }

  async #run<T>(send: () => Promise<T>): Promise<T> {
    if (this.#lost) throw this.#lost;
    try {
      return await within(this.#timeoutMs, send(), silence);
    } catch (error) {
      throw this.#isRefusal(error) ? error : this.#lose(error);
    }
  }

  #lose(error: unknown): DatabaseDown {
    if (!this.#lost) this.#link.destroy();
    this.#lost ??= down(error);
    return this.#lost;
  }
}
