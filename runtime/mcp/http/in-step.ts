import { setImmediate } from "node:timers/promises";

let next: Promise<void> | undefined;

/** Holds the requests that arrive in one turn of the event loop, which then go on side by side and share their reads. */
export function inStep(): Promise<void> {
  next ??= setImmediate().then(() => {
    next = undefined;
  });
  return next;
}
