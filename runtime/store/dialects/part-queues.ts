import type { Pool } from "./remote-driver.js";

/** Writes to one part wait here for each other, so that a busy account holds one connection and not all. */
export class PartQueues {
  readonly #last = new Map<string, Promise<void>>();

  constructor(private readonly pool: Pool) {}

  /** The pool as the writes to this part have it: one connection at a time. */
  for(part: string): Pool {
    const take: Pool["take"] = async () => {
      const earlier = this.#last.get(part);
      let passOn = (): void => {};
      const mine = new Promise<void>((resolve) => {
        passOn = () => {
          if (this.#last.get(part) === mine) this.#last.delete(part);
          resolve();
        };
      });
      this.#last.set(part, mine);
      await earlier;
      const link = await this.pool.take().catch((error) => {
        passOn();
        throw error;
      });
      const then = (end: () => void) => (): void => {
        end();
        passOn();
      };
      return { query: link.query, release: then(link.release), destroy: then(link.destroy) };
    };
    return { take, end: () => this.pool.end() };
  }
}
