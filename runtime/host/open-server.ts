import type { ServerDefinition } from "../definition/server.js";
import { type Listener, mcpEndpoint } from "../http/endpoint.js";
import { siteOf } from "./site.js";
import { startHost } from "./start-host.js";

export interface OpenOptions {
  /** The data folder, as `--data` names it. */
  readonly data?: string;
  /** The address under which clients reach the app, if it is behind a proxy. */
  readonly publicUrl?: string;
}

export interface OpenServer {
  /** The MCP endpoint, for `app.all("/mcp", server.mcp)` or `http.createServer`. */
  readonly mcp: Listener;
  close(): Promise<void>;
}

/** Opens a generated server's data inside another program, which does the listening. */
export async function openServer(server: ServerDefinition, { data, publicUrl }: OpenOptions = {}): Promise<OpenServer> {
  const { http, name } = server.catalogue;
  if (!http) throw new Error(`${name} has no HTTP endpoint to mount. Add \`http: {}\` under \`server\` in its spec.`);
  const url = publicUrl === undefined ? undefined : new URL(publicUrl);
  const { host, stop } = await startHost(server, siteOf(server.catalogue, { data }));
  return { mcp: mcpEndpoint(host, http, url), close: stop };
}
