import type { QueryResult } from "kysely";
import type { Read } from "../store/shared-trips.js";

/** One connection to a source. */
export interface SourceLink {
  readonly isAlive: boolean;
  query(text: string, values: readonly unknown[], isRepeated?: boolean): Promise<QueryResult<unknown>>;
  /** Where the protocol can: several reads in one round trip. */
  readEach?(reads: readonly Read[]): Promise<unknown[][]>;
  /** Ends the connection, and has the database stop whatever it is doing for it. */
  close(): void;
}

/** On a link that is only for reading, the database refuses every write. */
export type Use = "read" | "write";
export type OpenLink = (use: Use) => Promise<SourceLink>;

export const CONNECT_MS = 5000;
const IDLE_MS = 30_000;

/** Lends a few links, and opens them as they are wanted. */
export class LinkPool {
  readonly #idle: { link: SourceLink; since: number }[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #sweeper = setInterval(() => this.#sweep(performance.now() - IDLE_MS), IDLE_MS).unref();
  #lent = 0;
  #isEnded = false;

  constructor(
    private readonly open: () => Promise<SourceLink>,
    private readonly size: number,
  ) {}

  /** `assertWanted` throws once the caller has gone, and its turn then passes on. */
  async take(assertWanted: () => void): Promise<SourceLink> {
    if (this.#lent < this.size) this.#lent++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      assertWanted();
      for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
        if (idle.link.isAlive) return idle.link;
        idle.link.close();
      }
      return await this.open();
    } catch (error) {
      this.#passTurn();
      throw error;
    }
  }

  /** A link whose state is in doubt is closed. */
  giveBack(link: SourceLink, isSound: boolean): void {
    if (isSound && !this.#isEnded) this.#idle.push({ link, since: performance.now() });
    else link.close();
    this.#passTurn();
  }

  end(): void {
    this.#isEnded = true;
    clearInterval(this.#sweeper);
    this.#sweep(Number.POSITIVE_INFINITY);
  }

  #passTurn(): void {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#lent--;
  }

  #sweep(before: number): void {
    while (this.#idle[0] && this.#idle[0].since < before) this.#idle.shift()?.link.close();
  }
}
