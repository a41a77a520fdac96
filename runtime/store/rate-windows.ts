import { digestOf } from "../base/secret-token.js";
import type { Rate } from "../definition/policy.js";
import type { Moment } from "./gathering.js";
import { Gathering } from "./gathering.js";
import type { Database } from "./tables.js";

export interface RateWindows {
  /** Counts one use in the window that began with the key's first. Past the limit, gives the milliseconds left. */
  take(key: string, rate: Rate, now: number): Promise<number | undefined>;
  /** Undoes one `take`, for a use that turned out not to count. */
  giveBack(key: string): Promise<void>;
}

/** For the embedded store, while one process serves it. */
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

/** Some uses of one key. */
export interface Uses {
  readonly digest: string;
  readonly used: number;
  /** When its window ends, if it begins with these. */
  readonly ends: number;
}

/** Adds uses to their windows, first beginning anew those that have ended. It gives each one's count. */
export type CountUses = (uses: readonly Uses[], now: number) => Promise<readonly Omit<Uses, "ends">[]>;

const SWEEP_EVERY = 1024;

/** Every process counts in the same rows. Uses that come together are counted in one statement, each at its own place. */
export function sharedWindows(db: Database, countUses: CountUses, moment: Moment): RateWindows {
  let taken = 0;
  const batches = new Gathering(moment, async (takes: readonly { name: string; rate: Rate; now: number }[]) => {
    const now = takes[0]?.now ?? 0;
    const byName = new Map<string, Uses & { used: number }>();
    const places = takes.map(({ name, rate }) => {
      const uses = byName.get(name) ?? { digest: digestOf(name), used: 0, ends: now + rate.perMs };
      byName.set(name, uses);
      return { uses, place: ++uses.used };
    });
    taken += takes.length;
    if (taken >= SWEEP_EVERY) {
      taken = 0;
      // Only windows that ended a while ago, so that the sweep meets no row that is being counted in.
      await db
        .deleteFrom("tw_rates")
        .where("ends", "<", now - 3_600_000)
        .execute();
    }
    const counts = new Map((await countUses([...byName.values()], now)).map(({ digest, used }) => [digest, used]));
    return places.map(({ uses, place }) => (counts.get(uses.digest) ?? Number.POSITIVE_INFINITY) - uses.used + place);
  });
  return {
    async take(name, rate, now) {
      const at = batches.size;
      if (((await batches.add({ name, rate, now }))[at] as number) <= rate.calls) return undefined;
      const window = await db
        .selectFrom("tw_rates")
        .select("ends")
        .where("digest", "=", digestOf(name))
        .executeTakeFirst();
      return (window?.ends ?? now) - now;
    },
    async giveBack(name) {
      const window = db.updateTable("tw_rates").where("digest", "=", digestOf(name)).where("used", ">", 0);
      await window.set((row) => ({ used: row("used", "-", 1) })).execute();
    },
  };
}
