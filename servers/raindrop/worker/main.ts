// The worker process starts here.
import { readFileSync } from "node:fs";
import { offeredFeeds } from "../feed/offered-feeds.js";
import { FeedError, parseFeed } from "../feed/parse-feed.js";
import { download } from "./download.js";
import { writeBatches } from "./entry-batches.js";
import type { FromWorker, Task, Tasks, ToWorker } from "./messages.js";

const running = new Map<number, AbortController>();

// A terminal or a service manager signals both processes. The other one decides when this one ends.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
process.on("disconnect", () => process.exit());

process.on("message", async (message: ToWorker) => {
  const { id } = message;
  if (message.name === "cancel") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const reply: FromWorker = await run(message, controller.signal).then(
    (result) => ({ id, result }),
    (error) =>
      error instanceof FeedError
        ? { id, refusal: error.message, retryAfterSeconds: error.retryAfterSeconds, offered: error.offered }
        : { id, fault: error },
  );
  running.delete(id);
  process.send?.(reply);
});

async function run(task: Task, signal: AbortSignal): Promise<Tasks[keyof Tasks][1]> {
  if (task.name === "download") return download(task.input, signal);
  const { file, output, ...source } = task.input;
  try {
    const { entries, ...feed } = parseFeed(readFileSync(file), source);
    return { ...feed, written: writeBatches(output, entries) };
  } catch (error) {
    if (!(error instanceof FeedError && error.offered)) throw error;
    const offered = offeredFeeds(readFileSync(file), source);
    throw offered.length > 0
      ? new FeedError("This is a web page, not a feed. Use the address of a feed that it offers.", { offered })
      : error;
  }
}
