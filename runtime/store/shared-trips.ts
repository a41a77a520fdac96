import { AT_ONCE, Gathering } from "./gathering.js";

type Lists = readonly (readonly unknown[])[];

const MOST_IN_A_TRIP = 32;
const MOST_KEPT = 500;
/** How much longer than the quickest trip one may take, and still count as quick. */
const QUICK_MS = 15;

/**
 * Callers who make the same query at one moment share a round trip, each with their own values and rows. The
 * database runs those one after another, so a query goes alone until it has been seen to be quick.
 */
export class SharedTrips {
  readonly #quick = new Map<string, Gathering<readonly unknown[], Promise<unknown[]>[]>>();
  #quickestMs = Number.POSITIVE_INFINITY;

  constructor(
    private readonly send: (text: string, lists: Lists) => Promise<unknown[][]>,
    /** Whether an error may be the fault of one caller's values. */
    private readonly isRefusal: (error: unknown) => boolean,
  ) {}

  async read(text: string, values: readonly unknown[]): Promise<unknown[]> {
    const gathering = this.#quick.get(text);
    if (!gathering || gathering.size === MOST_IN_A_TRIP) return this.#alone(text, values);
    const at = gathering.size;
    return (await gathering.add(values))[at] as Promise<unknown[]>;
  }

  async #alone(text: string, values: readonly unknown[]): Promise<unknown[]> {
    return (await this.#trip(text, [values]))[0] as unknown[];
  }

  #together(text: string, lists: Lists): Promise<Promise<unknown[]>[]> {
    return this.#trip(text, lists).then(
      (results) => results.map(async (rows) => rows),
      (error) =>
        lists.length > 1 && this.isRefusal(error)
          ? lists.map((values) => this.#alone(text, values))
          : Promise.reject(error),
    );
  }

  async #trip(text: string, lists: Lists): Promise<unknown[][]> {
    const began = performance.now();
    let isQuick = false;
    try {
      const results = await this.send(text, lists);
      const ms = performance.now() - began;
      this.#quickestMs = Math.min(this.#quickestMs, ms);
      isQuick = ms < this.#quickestMs + QUICK_MS;
      return results;
    } finally {
      if (!isQuick) this.#quick.delete(text);
      else if (!this.#quick.has(text)) {
        if (this.#quick.size >= MOST_KEPT) this.#quick.clear();
        this.#quick.set(text, new Gathering(AT_ONCE, (lists) => this.#together(text, lists)));
      }
    }
  }
}
