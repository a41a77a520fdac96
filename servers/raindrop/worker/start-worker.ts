import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { FeedError } from "../feed/feed-error.js";
import type { FromWorker, Tasks } from "./messages.js";

export interface WorkerProcess {
  /** False from the moment that it is told to stop. */
  isAlive(): boolean;
  isIdle(): boolean;
  /** Aborting cancels the task, and rejects at once with the signal's reason. */
  ask<Name extends keyof Tasks>(name: Name, input: Tasks[Name][0], signal?: AbortSignal): Promise<Tasks[Name][1]>;
  stop(): Promise<void>;
}

/** The process ended before it had answered. */
export class WorkerEnded extends Error {
  override name = "WorkerEnded";
  readonly wasOutOfMemory: boolean;

  constructor(code: number | null, signal: NodeJS.Signals | null) {
    super(`The process that reads feeds ended with ${signal ?? `exit code ${code}`}.`);
    this.wasOutOfMemory = signal === "SIGABRT" || code === ABORT_EXIT_CODE;
  }
}

/** How Windows reports the abort with which V8 answers a full heap. */
const ABORT_EXIT_CODE = 134;

const HEAP_MIB = 128;

/**
 * A process, and not a thread: when one large allocation passes a thread's heap limit, V8 aborts the whole server, and
 * 10 MiB of ampersands is enough for that. It ends by itself when the server does.
 */
export function startWorker(): WorkerProcess {
  // package.json names the built file, which is then found whether this one is built, bundled or source.
  const child = fork(createRequire(import.meta.url).resolve("#feed-worker"), {
    execArgv: [`--max-old-space-size=${HEAP_MIB}`, "--optimize-for-size"],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const calls = new Map<number, { resolve(result: never): void; reject(reason: unknown): void }>();
  let lastId = 0;
  let isAlive = true;

  // Sending fails only if the process has ended, and its exit says more about why.
  const send = (message: object): void => void child.send(message, () => {});
  const ended = new Promise<void>((resolve) => {
    const end = (reason: Error): void => {
      isAlive = false;
      for (const call of calls.values()) call.reject(reason);
      resolve();
    };
    child.on("error", end).on("exit", (code, signal) => end(new WorkerEnded(code, signal)));
  });
  child.on("message", (reply: FromWorker) => {
    const call = calls.get(reply.id);
    if ("result" in reply) call?.resolve(reply.result as never);
    else if ("fault" in reply) call?.reject(reply.fault);
    else call?.reject(new FeedError(reply.refusal, reply));
  });
  child.channel?.unref();

  return {
    isAlive: () => isAlive,
    isIdle: () => calls.size === 0,
    async ask(name, input, signal) {
      const id = ++lastId;
      const cancel = (): void => {
        send({ id, name: "cancel" });
        calls.get(id)?.reject(signal?.reason);
      };
      signal?.addEventListener("abort", cancel);
      child.ref();
      try {
        signal?.throwIfAborted();
        send({ id, name, input });
        return await new Promise<never>((resolve, reject) => calls.set(id, { resolve, reject }));
      } finally {
        signal?.removeEventListener("abort", cancel);
        calls.delete(id);
        if (isAlive && calls.size === 0) child.unref();
      }
    },
    stop() {
      isAlive = false;
      child.ref();
      child.kill("SIGKILL");
      return ended;
    },
  };
}
