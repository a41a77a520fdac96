import type { Request } from "express";

/** How a console is reached from outside. */
export interface ConsoleOptions {
  readonly publicUrl?: URL;
  readonly trustProxy?: boolean;
  /** Makes it the server's own authorization server. A test gives the `fetch` that gets clients' documents. */
  readonly oauth?: boolean | { readonly fetch: typeof fetch };
  /** Where the app that mounts the console has the MCP endpoint, if not at the spec's path. */
  readonly mcpPath?: string;
  /** The program and the arguments that a client launches for the front end, before `--data`. */
  readonly frontEnd?: readonly string[];
}

/** Where one request found the console. */
export interface ConsolePlace {
  readonly origin: string;
  /** The path before each of the console's own, without a slash at its end. */
  readonly base: string;
  readonly isHttps: boolean;
}

export function placeOf(request: Request, { publicUrl }: ConsoleOptions): ConsolePlace {
  const origin = publicUrl?.origin ?? `${request.protocol}://${request.headers.host}`;
  // An app that mounts the console names the prefix. A proxy that takes one off is known only from the public URL.
  const base = request.baseUrl || (publicUrl?.pathname.replace(/\/$/, "") ?? "");
  return { origin, base, isHttps: origin.startsWith("https:") };
}
