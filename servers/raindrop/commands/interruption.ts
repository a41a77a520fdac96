import { ToolError } from "toolwright/runtime";

/** Aborted by Ctrl-C, so that a command gives back its leases and deletes its downloads before it ends. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = () => controller.abort(new ToolError("unavailable", "Interrupted. What had been stored is kept."));
  process.once("SIGINT", stop).once("SIGTERM", stop);
  return controller.signal;
}
