import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "../definition/extension.js";
import { describeError } from "../log.js";
import type { Host } from "./host.js";

/** Runs each job now and at its interval, and returns the function that stops them all. */
export function startJobs(host: Host, jobs: readonly Job<Host>[]): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loops = jobs.map(async ({ everyMs, run }) => {
    while (!signal.aborted) {
      await run(host, signal).catch((error) => signal.aborted || host.log("error", describeError(error)));
      await sleep(everyMs, undefined, { signal, ref: false }).catch(() => {});
    }
  });
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
