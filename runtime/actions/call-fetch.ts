import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";

/** A `fetch` whose requests end with the call, and whose failures a handler may simply let through. */
export function callFetch(send: typeof fetch, ended: AbortSignal, log: Log): typeof fetch {
  return async (input, init) => {
    const own = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const signal = own ? AbortSignal.any([own, ended]) : ended;
    signal.throwIfAborted();
    try {
      return await send(input, { ...init, signal });
    } catch (error) {
      // That is how `fetch` tells a fault of the network from a request that it could not even build.
      if (!(error instanceof TypeError && error.message === "fetch failed")) throw error;
      const { origin } = new URL(input instanceof Request ? input.url : input);
      log("warn", `A request to ${origin} failed: ${error.cause}`);
      throw new ToolError("unavailable", "A service that this tool depends on did not answer. Try again later.");
    }
  };
}
