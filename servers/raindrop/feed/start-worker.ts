import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { FeedError } from "./feed-error.js";
import type { ParseReply, ParseRequest } from "./parse-worker.js";

export interface ParseWorker {
  /** False from the moment that it is told to stop. */
  isAlive(): boolean;
  /** One call at a time. */
  ask(request: ParseRequest): Promise<ParseReply>;
  /** Ends the process, and rejects the running call with `reason`. */
  stop(reason?: Error): Promise<void>;
}

/** How Windows reports the abort with which V8 answers a full heap. */
const ABORT_EXIT_CODE = 134;

const HEAP_MIB = 128;

/**
 * A process, and not a thread: when one large allocation passes a thread's heap limit, V8 aborts the whole server, and
 * 10 MiB of ampersands is enough for that. It ends by itself when the server does.
 */
export function startWorker(): ParseWorker {
  // package.json names the built file, which is then found whether this one is built, bundled or source.
  const child = fork(createRequire(import.meta.url).resolve("#feed-worker"), {
    execArgv: [`--max-old-space-size=${HEAP_MIB}`, "--optimize-for-size"],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let call: { resolve(reply: ParseReply): void; reject(reason: Error): void } | undefined;
  let failure: Error | undefined;

  const ended = new Promise<void>((resolve) => {
    const end = (reason: Error): void => {
      failure ??= reason;
      call?.reject(failure);
      resolve();
    };
    child.on("error", end).on("exit", (code, signal) => end(exitFailure(code, signal)));
  });
  child.on("message", (reply: ParseReply) => {
    if (failure) return;
    child.unref();
    child.channel?.unref();
    call?.resolve(reply);
    call = undefined;
  });

  return {
    isAlive: () => !failure,
    ask: (request) =>
      new Promise((resolve, reject) => {
        call = { resolve, reject };
        child.ref();
        // Sending fails only if the process has ended, and its exit says more about why.
        child.send(request, () => {});
      }),
    stop(reason = new Error("The feed parser was stopped.")) {
      failure ??= reason;
      child.ref();
      child.kill("SIGKILL");
      return ended;
    },
  };
}

function exitFailure(code: number | null, signal: NodeJS.Signals | null): Error {
  if (signal === "SIGABRT" || code === ABORT_EXIT_CODE) {
    return new FeedError("The feed takes too much memory to read. Use a feed of the site's recent entries.");
  }
  return new Error(`The feed parser's process ended with ${signal ?? `exit code ${code}`}.`);
}
