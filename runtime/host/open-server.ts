import type { IncomingMessage, ServerResponse } from "node:http";
import { knownRole } from "../access/roles.js";
import { ToolError } from "../base/tool-error.js";
import { consoleListener } from "../console/listener.js";
import { type Identity, OWNER_ACCOUNT } from "../definition/identify.js";
import type { ServerDefinition } from "../definition/server.js";
import { siteOf } from "../definition/site.js";
import { type Listener, mcpEndpoint } from "../mcp/http/endpoint.js";
import { innerCall } from "../mcp/search/listed.js";
import { toolNamed } from "../mcp/served.js";
import { stringifyJson } from "../text/json.js";
import { fixedPaths } from "./fixed-paths.js";
import type { Host, Surroundings } from "./host.js";
import { ProtectedResource } from "./protected-resource.js";
import { startHost } from "./start-host.js";

export interface OpenOptions extends Partial<Pick<Surroundings, "env" | "fetch">> {
  /** The data folder, as `--data` names it. */
  readonly data?: string;
  /** A PostgreSQL or MySQL URL, as `--database` takes it. */
  readonly database?: string;
  /** Unlocks a vault that has a password. Without it, such a vault starts locked. */
  readonly password?: string;
  /** The address under which clients reach the app, if it is behind a proxy. */
  readonly publicUrl?: string;
  /** Where the app has `mcp`, for OAuth and for the configuration that the console shows. The spec's path by default. */
  readonly mcpPath?: string;
}

export interface OpenServer {
  /** The MCP endpoint, for `app.all("/mcp", server.mcp)` or `http.createServer`. Throws if the spec has no `http`. */
  readonly mcp: Listener;
  /** The console and the management API, for `app.use("/admin", server.console)`. It answers every path below. */
  readonly console: Listener;
  /** `/healthz` and OAuth's metadata, for `app.use(server.wellKnown)`. It passes every other path on. */
  readonly wellKnown: (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  /**
   * Calls a tool in this process, through every guard that follows the caller's identification. By default the
   * account is the one that the pipe's clients share, and the role is the spec's `defaultRole`. It gives
   * the structured result, or `{ content }` for a tool without `output`. A refusal is thrown as a `ToolError`.
   */
  call<Result = Record<string, unknown>>(tool: string, args?: object, as?: Partial<Identity>): Promise<Result>;
  setSwitch(name: string, isOn: boolean): Promise<void>;
  close(): Promise<void>;
}

/** Opens a generated server inside another program, which does the listening for HTTP. A pipe is listened on here. */
export async function openServer(server: ServerDefinition, options: OpenOptions = {}): Promise<OpenServer> {
  const { data, database, password, mcpPath, env = process.env, fetch } = options;
  const { http, pipe, name } = server.catalogue;
  const publicUrl = options.publicUrl === undefined ? undefined : new URL(options.publicUrl);
  const { host, stop } = await startHost(server, siteOf(server.catalogue, { data, database }), { env, fetch });
  try {
    if (password !== undefined) await host.vault.unlock(password);
    const resource = ProtectedResource.of(host, { publicUrl, mcpPath });
    const fixed = fixedPaths(host, resource);
    const behindFixed =
      (listener: Listener): Listener =>
      (request, response) =>
        fixed(request, response, () => listener(request, response));
    let hasFixedPaths = false;
    const endpoint = http && mcpEndpoint(host, http, publicUrl);
    const mcp = endpoint && behindFixed(resource?.around(endpoint, () => hasFixedPaths) ?? endpoint);
    const closePipe = pipe && (await (await import("../mcp/pipe/listen.js")).listenOnPipe(host));
    return {
      get mcp() {
        if (mcp) return mcp;
        throw new Error(`${name} has no HTTP endpoint to mount. Add \`http: {}\` under \`server\` in its spec.`);
      },
      get wellKnown() {
        // An app that never asks for it has not mounted it, and a 401 must not send clients there.
        hasFixedPaths = true;
        return fixed;
      },
      console: behindFixed(consoleListener(host, { publicUrl, mcpPath })),
      call: <Result>(tool: string, args = {}, as = {}) => callAs(host, tool, args, as) as Promise<Result>,
      setSwitch: (switchName, isOn) => host.switches.set(switchName, isOn),
      async close() {
        await closePipe?.();
        await stop();
      },
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function callAs(host: Host, tool: string, args: object, as: Partial<Identity>): Promise<unknown> {
  const { policy } = host.server;
  const { account = OWNER_ACCOUNT, role = policy.defaultRole, claims } = as;
  if (role === undefined) throw new ToolError("invalid_arguments", "The spec has no defaultRole, so give a role.");
  const credentials = host.callers.known({ account, role: knownRole(policy, role), claims }, "in process");
  // The arguments are what a transport would have delivered, so that a test cannot pass on what no client can send.
  const [name, sent] = innerCall(host.server.catalogue, tool, JSON.parse(stringifyJson(args)));
  const reply = await host.pipeline.request(credentials, toolNamed(host, name), sent);
  if (!(reply instanceof ToolError)) return reply.structuredContent ?? { content: reply.content };
  if (reply.code !== "not_found" || host.tools.has(tool)) throw reply;
  throw new ToolError("not_found", `There is no tool ${tool}. There are: ${[...host.tools.keys()].join(", ")}.`);
}
