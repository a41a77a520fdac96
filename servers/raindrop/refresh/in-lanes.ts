import { setTimeout as sleep } from "node:timers/promises";

const LANES = 8;

/** How often a free lane asks again, so that one slow feed does not hold up those that become due meanwhile. */
export const POLL_MS: number = 2000;

/** Works on several items at once, until `next` has none and all are done. A failure lets the others end first. */
export async function inLanes<Item>(
  next: () => Promise<Item | undefined>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const failures: unknown[] = [];
  const fail = (error: unknown): undefined => void failures.push(error);
  for (;;) {
    const item = running.size < LANES && failures.length === 0 ? await next().catch(fail) : undefined;
    if (item !== undefined) {
      const lane: Promise<unknown> = work(item)
        .catch(fail)
        .finally(() => running.delete(lane));
      running.add(lane);
    } else if (running.size > 0) await Promise.race([...running, sleep(POLL_MS, undefined, { ref: false })]);
    else break;
  }
  if (failures.length > 0) throw failures[0];
}
