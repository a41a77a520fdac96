import { ToolError } from "../tool-error.js";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
const GRACE_MS = 2000;

export function interrupted(): ToolError {
  return new ToolError("unavailable", "Interrupted. Whatever the command had not yet saved is left as it was.");
}

/**
 * Runs `work` with a signal that Ctrl-C or SIGTERM aborts. A second one ends the process at once. So does the first,
 * after a moment for cleaning up, unless the work is trusted to finish itself.
 */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>, finishesItself = false): Promise<T> {
  const controller = new AbortController();
  const stopListening = (): void => {
    for (const name of SIGNALS) process.off(name, interrupt);
  };
  const interrupt = (name: NodeJS.Signals = "SIGTERM"): void => {
    stopListening();
    controller.abort(interrupted());
    if (!finishesItself) setTimeout(() => process.kill(process.pid, name), GRACE_MS).unref();
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  return work(controller.signal).finally(stopListening);
}
