import type { Rate } from "../definition/policy.js";

export interface RateWindows {
  /** Counts one use in the window that began with the key's first. Past the limit, gives the milliseconds left. */
  take(key: string, rate: Rate, now: number): Promise<number | undefined>;
  /** Undoes one `take`, for a use that turned out not to count. */
  giveBack(key: string): Promise<void>;
}

/** For the embedded store, which one process serves. */
export function memoryWindows(): RateWindows {
  const windows = new Map<string, { used: number; readonly ends: number }>();
  let sweepAt = 1024;
  return {
    async take(key, rate, now) {
      // Strangers choose some keys, such as the name in a sign-in.
      if (windows.size >= sweepAt) {
        for (const [old, { ends }] of windows) if (ends <= now) windows.delete(old);
        sweepAt = Math.max(1024, windows.size * 2);
      }
      const open = windows.get(key);
      const window = open && now < open.ends ? open : { used: 0, ends: now + rate.perMs };
      windows.set(key, window);
      return ++window.used > rate.calls ? window.ends - now : undefined;
    },
    async giveBack(key) {
      const window = windows.get(key);
      if (window?.used) window.used--;
    },
  };
}
