import { describeError } from "../base/log.js";
import type { Listener } from "../mcp/http/endpoint.js";
import { send } from "../mcp/http/reply.js";
import type { ConsoleParts } from "./parts.js";
import type { ConsoleOptions } from "./place.js";

/** The console, loaded at its first request: a server that only answers calls never pays for Express. */
export function consoleListener(parts: ConsoleParts, options: ConsoleOptions): Listener {
  let app: Promise<Listener> | undefined;
  return (request, response) => {
    app ??= import("./console.js").then(({ consoleApp }) => consoleApp(parts, options));
    // Express gives the request a prototype of its own, and with it would go the mounting app's trust in its proxy.
    const { ip, protocol } = request as { ip?: string; protocol?: string };
    if (protocol) Object.defineProperties(request, { ip: { value: ip }, protocol: { value: protocol } });
    app.then(
      (answer) => answer(request, response),
      (error) => {
        parts.log("error", describeError(error));
        send(response, {
          status: 500,
          body: { error: { code: "INTERNAL", message: "The console failed to load. The log has the cause." } },
        });
      },
    );
  };
}
