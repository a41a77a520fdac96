import type { IncomingMessage, ServerResponse } from "node:http";
import { sendHealth } from "./health.js";
import type { Host } from "./host.js";
import type { ProtectedResource } from "./protected-resource.js";

/** Answers the paths that probes and clients look for by name, and leaves any other to `next`. */
type FixedPaths = (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

export function fixedPaths(host: Host, resource: ProtectedResource | undefined): FixedPaths {
  return (request, response, next) => {
    const path = pathOf(request);
    if (path === "/healthz") void sendHealth(host, response);
    else if (resource?.isAt(path)) resource.answer(request, response);
    else next();
  };
}

export function pathOf({ url = "" }: IncomingMessage): string {
  return url.replace(/\/?(\?.*)?$/, "");
}
