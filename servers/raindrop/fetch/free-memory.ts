import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

// V8 collects late on a machine with memory to spare, and the process keeps what it took meanwhile.

let collect: ((options?: { type: "minor" }) => void) | undefined;

/** Counts what is spent, and collects garbage each time that it passes `limit`. */
function collectingEvery(limit: number, ...options: [{ type: "minor" }?]): (amount: number) => void {
  let spent = 0;
  return (amount) => {
    spent += amount;
    if (spent < limit) return;
    spent = 0;
    if (!collect) setFlagsFromString("--expose-gc");
    collect ??= runInNewContext("gc");
    // Only a call with no argument is a full collection everywhere: not `undefined` on Node 24, nor "major" on 20.
    collect?.(...options);
  };
}

/** Otherwise some 35 MB of chunks pile up. */
export const spendBytes: (count: number) => void = collectingEvery(2 * 1024 * 1024, { type: "minor" });

/** A feed's sockets and streams outlive young collections, and a thousand feeds leave some 60 MB of them. */
export const spendFeeds: (count: number) => void = collectingEvery(100);
