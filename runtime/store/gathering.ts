/** Calls `go` at the moment when a batch is to leave. */
export type Moment = (go: () => void) => unknown;

/** As soon as all that can go on without waiting has done so. */
export const AT_ONCE: Moment = (go) => process.nextTick(go);
/** Once the event loop has read all that has arrived, which is worth it where a batch costs a round trip. */
export const END_OF_TURN: Moment = (go) => setImmediate(go);

/** Gathers what callers bring at one moment into one batch. Its work begins only after the last of them has come. */
export class Gathering<Item, Result = void> {
  #batch: { readonly items: Item[]; readonly result: Promise<Result> } | undefined;

  constructor(
    private readonly moment: Moment,
    private readonly work: (items: readonly Item[]) => Promise<Result>,
  ) {}

  /** The place that the next item will have in its batch. */
  get size(): number {
    return this.#batch?.items.length ?? 0;
  }

  /** Gives the result of the whole batch. */
  add(item: Item): Promise<Result> {
    if (!this.#batch) {
      const items: Item[] = [];
      const result = new Promise<void>(this.moment).then(() => {
        this.#batch = undefined;
        return this.work(items);
      });
      this.#batch = { items, result };
    }
    this.#batch.items.push(item);
    return this.#batch.result;
  }
}
