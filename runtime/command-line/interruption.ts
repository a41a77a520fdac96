import { interrupted } from "../base/tool-error.js";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
const GRACE_MS = 2000;

/**
 * Runs `work` with a signal that Ctrl-C or SIGTERM aborts. A second one ends the process at once. So does the first,
 * after a moment for cleaning up, unless the work is trusted to finish itself. Work that listens for the process's
 * signal on its own is left to deal with it.
 */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>, finishesItself = false): Promise<T> {
  const controller = new AbortController();
  const others = new Map<string, number>(SIGNALS.map((name) => [name, process.listenerCount(name)]));
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (name: NodeJS.Signals = "SIGTERM"): void => {
    stopListening();
    if (!finishesItself && process.listenerCount(name) > (others.get(name) ?? 0)) return;
    controller.abort(interrupted());
    if (!finishesItself) setTimeout(() => process.kill(process.pid, name), GRACE_MS).unref();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  return work(controller.signal).finally(stopListening);
}
