import type { Tool } from "../definition/tool.js";
import type { Call } from "../pipeline/call.js";
import { ToolError } from "../tool-error.js";

const DEFAULT_MS = 10_000;

export const limitOf = ({ timeoutMs = DEFAULT_MS }: Tool): number => timeoutMs;

/** Stops waiting for `run` at the tool's time limit, or when the caller cancels, and aborts its signal. */
export function limitTime<T>(
  { timeoutMs = DEFAULT_MS, external }: Tool,
  cancelled: AbortSignal | undefined,
  run: (limit: Call["limit"]) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let cancel = (): void => {};
  return new Promise<T>((resolve, reject) => {
    const stop = (why: string): void => {
      const effect = external
        ? "What it had already done stands, so check before you repeat it."
        : "Nothing was changed.";
      const error = new ToolError("unavailable", `${why}. ${effect}`);
      reject(error);
      controller.abort(error);
    };
    cancel = () => stop("The call was cancelled");
    if (cancelled?.aborted) return cancel();
    cancelled?.addEventListener("abort", cancel);
    timer = setTimeout(stop, timeoutMs, `The tool did not finish within its time limit of ${timeoutMs} ms`);
    run(controller).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    cancelled?.removeEventListener("abort", cancel);
  });
}
