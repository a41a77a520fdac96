import { type Context, createContext, Script } from "node:vm";
import { type Allowance, automaton, Undecided } from "./automaton.js";

/** The automaton's steps for one check. Each character brings more, so that much ordinary text never runs out. */
const STEPS = 5_000_000;
const STEPS_PER_CHARACTER = 16;
/** The time that `RegExp` has in one check, for all that the automaton leaves undecided. */
const BACKTRACKING_MS = 500;
/** About what it costs to set a time limit. A busy machine takes longer, which must not count against the text. */
const WATCH_MS = 0.05;

interface Budget extends Allowance {
  ms: number;
  undecided?: Set<unknown>;
}

let budget: Budget | undefined;

/** Gives all the matches in `check` one budget, so that a thousand slow texts take no longer than one. */
export function withinBudget<T>(check: (budget: Budget) => T): T {
  if (budget) return check(budget);
  budget = { steps: STEPS, ms: BACKTRACKING_MS };
  try {
    return check(budget);
  } finally {
    budget = undefined;
  }
}

/** Whether the check that is under way has refused this text only for want of time. */
export function ranOutOn(text: unknown): boolean {
  return budget?.undecided?.has(text) === true;
}

/** Stands in for a `RegExp` with the `u` flag. A text that cannot be decided within the budget does not match. */
export function boundedPattern(source: string, flags: string): { test(text: string): boolean; toString(): string } {
  const backtracking = new RegExp(source, flags);
  let linear: ReturnType<typeof automaton> | undefined;
  const test = (text: string, left: Budget): boolean => {
    left.steps += STEPS_PER_CHARACTER * (text.length + 1);
    linear ??= automaton(source, flags);
    try {
      return linear(text, left);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
    }
    const verdict = left.ms > 0 ? inTime(() => backtracking.test(text), left) : undefined;
    if (verdict === undefined) left.undecided = (left.undecided ?? new Set()).add(text);
    return verdict === true;
  };
  // Ajv tells patterns apart by their text.
  return { test: (text) => withinBudget((left) => test(text, left)), toString: () => String(backtracking) };
}

const RUN = new Script("run()");
let context: Context | undefined;

/** A script's time limit is the one thing that interrupts a `RegExp` on this thread. */
function inTime(match: () => boolean, left: Budget): boolean | undefined {
  const timeout = Math.ceil(left.ms);
  context ??= createContext();
  context.run = (): boolean => {
    const started = performance.now();
    const verdict = match();
    left.ms -= performance.now() - started + WATCH_MS;
    return verdict;
  };
  try {
    return RUN.runInContext(context, { timeout });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    left.ms = 0;
    return undefined;
  } finally {
    context.run = undefined;
  }
}
