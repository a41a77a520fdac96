import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "../definition/extension.js";
import { assertFits } from "../store/fit.js";
import { describeFailure } from "../store/store.js";
import type { Host } from "./host.js";

const UNLOCK_POLL_MS = 1000;
/** Node ends a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs each job now and at its interval, while the vault is open, and returns the function that stops them all. */
export function startJobs(host: Host, jobs: readonly Job<Host>[]): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loops = jobs.map(async ({ everyMs, run }) => {
    while (!signal.aborted) {
      const isLocked = host.vault.isLocked();
      const report = (error: unknown) =>
        signal.aborted || host.vault.isLocked() || host.log("error", describeFailure(host.store, error));
      // A job has the bare tables, which another version may have migrated since the last run.
      if (!isLocked)
        await assertFits(host)
          .then(() => run(host, signal))
          .catch(report);
      await pause(isLocked ? UNLOCK_POLL_MS : everyMs, signal).catch(() => {});
    }
  });
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal, ref: false });
  if (ms > LONGEST_TIMER_MS) await pause(ms - LONGEST_TIMER_MS, signal);
}
