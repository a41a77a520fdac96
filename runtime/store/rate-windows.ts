import type { Rate } from "../definition/policy.js";

export interface RateWindows {
  /** Counts one use in the window that began with the key's first. Past the limit, gives the milliseconds left. */
  take(key: string, rate: Rate, now: number): Promise<number | undefined>;
}

/** Keys are accounts and approved clients, so the map is no larger than those tables. */
export function memoryWindows(): RateWindows {
  const windows = new Map<string, { used: number; readonly ends: number }>();
  return {
    async take(key, rate, now) {
      const open = windows.get(key);
      const window = open && now < open.ends ? open : { used: 0, ends: now + rate.perMs };
      windows.set(key, window);
      return ++window.used > rate.calls ? window.ends - now : undefined;
    },
  };
}
