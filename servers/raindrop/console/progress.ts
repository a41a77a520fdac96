import type { Subscription } from "../store/subscriptions.js";

export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** A feed stays due until it has been checked, so this holds whichever replica does the work. Nothing if none is due. */
export function progressOf(subscriptions: readonly Subscription[], now: Date): Progress | undefined {
  const time = now.toISOString();
  const done = subscriptions.filter(({ dueAt }) => dueAt === null || dueAt > time).length;
  return done < subscriptions.length ? { done, total: subscriptions.length } : undefined;
}
