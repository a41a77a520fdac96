import { AT_ONCE, Gathering } from "./gathering.js";

export interface Read {
  readonly text: string;
  readonly values: readonly unknown[];
}

/** Several reads on their way. */
export interface Trip {
  readonly rows: Promise<unknown[][]>;
  /** Nobody waits for them any more. */
  giveUp?(): void;
}

const MOST_IN_A_TRIP = 64;
const MOST_KEPT = 500;
/** How much longer than the quickest read one may take, and still count as quick. */
const QUICK_MS = 50;

/**
 * Callers who read at one moment share a round trip, each with their own query and rows. The database runs those one
 * after another, so only queries that were last seen to be quick take part. If the trip is slow or fails even so,
 * each caller asks again alone, and one's arguments cost the others no more than that.
 */
export class SharedTrips {
  readonly #quick = new Set<string>();
  readonly #gathering = new Gathering(AT_ONCE, (reads: readonly Read[]) => this.#together(reads));
  #quickestMs = Number.POSITIVE_INFINITY;

  constructor(private readonly send: (reads: readonly Read[]) => Trip) {}

  async read(read: Read, alone: () => Promise<unknown[]>): Promise<unknown[]> {
    const at = this.#gathering.size;
    const shared = at < MOST_IN_A_TRIP && this.#quick.has(read.text) && (await this.#gathering.add(read))?.[at];
    if (shared) return shared;
    const began = performance.now();
    const rows = await alone();
    const ms = performance.now() - began;
    this.#quickestMs = Math.min(this.#quickestMs, ms);
    if (this.#quick.size >= MOST_KEPT) this.#quick.clear();
    this.#quick[ms < this.#quickestMs + QUICK_MS ? "add" : "delete"](read.text);
    return rows;
  }

  async #together(reads: readonly Read[]): Promise<unknown[][] | undefined> {
    if (reads.length === 1) return undefined;
    const trip = this.send(reads);
    let timer: NodeJS.Timeout | undefined;
    // If it is this process that was held up, the answer is read in the turn that follows the timer's.
    const late = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => setImmediate(resolve, undefined), this.#quickestMs + QUICK_MS);
    });
    const rows = await Promise.race([trip.rows.catch(() => undefined), late]);
    clearTimeout(timer);
    if (rows) return rows;
    trip.giveUp?.();
    for (const { text } of reads) this.#quick.delete(text);
    return undefined;
  }
}
