import { ToolError } from "../base/tool-error.js";
import { assertFits, type Keeper } from "./fit.js";
import { beginWrite, NEW_ROWS } from "./store.js";
import type { Database } from "./tables.js";

const MOST_IN_A_COMMIT = 64;
/** While one commit is on its way, the next can begin. */
const MOST_UNDER_WAY = 2;

interface Waiter<Write> {
  readonly write: Write;
  readonly ends: number;
  readonly timer: NodeJS.Timeout;
  /** It was in a transaction that failed, maybe through another's fault. */
  isAlone?: boolean;
  isOver?: boolean;
  resolve(): void;
  reject(error: unknown): void;
}

/** Commits writes that only add rows. Those that wait at one time share a transaction, and so one wait for the disk. */
export class SharedCommits<Write> {
  #waiting: Waiter<Write>[] = [];
  #underWay = 0;
  #isBeginning = false;

  constructor(
    private readonly keeper: Keeper,
    private readonly save: (db: Database, writes: readonly Write[]) => Promise<void>,
  ) {}

  /** Resolves once the write is on disk. If its commit has not begun within `limitMs`, it is refused and never stored. */
  add(write: Write, limitMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const late = "The write did not get its turn within the tool's time limit. Nothing was changed, so try again.";
      const timer = setTimeout(() => this.#refuse([waiter], new ToolError("unavailable", late)), limitMs);
      const waiter = { write, ends: performance.now() + limitMs, timer, resolve, reject };
      this.#waiting.push(waiter);
      this.#goOn();
    });
  }

  #goOn(): void {
    if (this.#isBeginning || this.#underWay === MOST_UNDER_WAY || this.#waiting.length === 0) return;
    this.#underWay++;
    this.#isBeginning = true;
    // Whoever is answered in this turn of the event loop comes along.
    setImmediate(() =>
      this.#commitSome().finally(() => {
        this.#underWay--;
        this.#goOn();
      }),
    );
  }

  async #commitSome(): Promise<void> {
    const first = [...this.#waiting];
    const limitMs = Math.ceil(first.reduce((last, { ends }) => Math.max(last, ends), 0) - performance.now());
    const turn = { limitMs, part: NEW_ROWS, isWanted: () => first.some(({ isOver }) => !isOver) };
    const transaction = await beginWrite(this.keeper.store, turn).catch((error) => this.#refuse(first, error));
    const group = transaction ? this.#nextGroup() : [];
    this.#isBeginning = false;
    this.#goOn();
    if (!transaction) return;

    const undo = (): Promise<void> =>
      transaction
        .rollback()
        .execute()
        .catch(() => {});
    try {
      await assertFits(this.keeper, transaction);
      await this.save(
        transaction,
        group.map(({ write }) => write),
      );
    } catch (error) {
      await undo();
      if (group.length === 1) return this.#refuse(group, error);
      for (const waiter of group) waiter.isAlone = true;
      return this.#putBack(group);
    }
    if (group.some(({ isOver }) => isOver)) return undo().then(() => this.#putBack(group));

    for (const { timer } of group) clearTimeout(timer);
    try {
      await transaction.commit().execute();
      for (const { resolve } of group) resolve();
    } catch (error) {
      await undo();
      this.#refuse(group, error);
    }
  }

  #nextGroup(): Waiter<Write>[] {
    return this.#waiting.splice(0, this.#waiting[0]?.isAlone ? 1 : MOST_IN_A_COMMIT);
  }

  #putBack(group: readonly Waiter<Write>[]): void {
    this.#waiting.unshift(...group.filter(({ isOver }) => !isOver));
  }

  #refuse(waiters: readonly Waiter<Write>[], error: unknown): undefined {
    for (const waiter of waiters) {
      waiter.isOver = true;
      clearTimeout(waiter.timer);
      waiter.reject(error);
    }
    this.#waiting = this.#waiting.filter(({ isOver }) => !isOver);
  }
}
