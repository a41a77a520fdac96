import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { Socket } from "node:net";
import { OAuthGrants } from "../access/oauth/grants.js";
import { NO_PUBLIC_URL } from "../access/oauth/own-address.js";
import { RateLimits } from "../access/rate-limits.js";
import { ToolError } from "../base/tool-error.js";
import { consoleListener } from "../console/listener.js";
import type { ConsoleOptions } from "../console/place.js";
import { type Listener, mcpEndpoint } from "../mcp/http/endpoint.js";
import { isIssuer } from "../policy/issuer.js";
import { isLoopback } from "../text/loopback.js";
import { fixedPaths, pathOf } from "./fixed-paths.js";
import type { Host } from "./host.js";
import { listen } from "./listen.js";
import { ProtectedResource } from "./protected-resource.js";

export interface ListenOptions extends ConsoleOptions {
  readonly port: number;
  readonly hostname: string;
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
}

export interface Listening {
  readonly address: string;
  /** Takes no new request, and resolves when the open ones are answered. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 30_000;
const TIMEOUTS = { headersTimeout: 10_000, connectionsCheckingInterval: 1000 };

export async function listenHttp(host: Host, { port, hostname, tls, ...options }: ListenOptions): Promise<Listening> {
  if (!isLoopback(hostname) && !tls && options.publicUrl?.protocol !== "https:") {
    throw new ToolError(
      "forbidden",
      `Plain HTTP on ${hostname} would send tokens in the clear. Give --tls-cert and --tls-key, ` +
        "or put an HTTPS proxy in front and give its address as --public-url.",
    );
  }
  const { http } = host.server.catalogue;
  if (options.oauth) becomeIssuer(host);
  const resource = ProtectedResource.of(host, options);
  if (resource && !isLoopback(hostname) && !options.publicUrl && !isIssuer(host.callers.provider?.audience ?? ""))
    throw new ToolError("invalid_arguments", `${NO_PUBLIC_URL}.`);
  const endpoint = http && mcpEndpoint(host, http, options.publicUrl);
  const mcp = endpoint && (resource?.around(endpoint) ?? endpoint);
  const fixed = fixedPaths(host, resource);
  const mcpPath = http?.path.replace(/\/$/, "");
  const web = consoleListener(host, options);

  // Routing through Express would take more time than a call does.
  const server = serverFor(tls, (request, response) => {
    if (mcp && pathOf(request) === mcpPath) mcp(request, response);
    else fixed(request, response, () => web(request, response));
  });
  // Longer than the usual proxies keep theirs, so that it is never this side that closes under a request.
  server.keepAliveTimeout = 65_000;
  // A browser opens connections ahead of need. Node does not count those as idle, and closing would wait for them.
  const sockets = new Set<Socket>();
  server.on(tls ? "secureConnection" : "connection", (socket: Socket) =>
    sockets.add(socket.once("close", () => sockets.delete(socket))),
  );
  const { authority } = await listen(server, port, hostname);
  return {
    address: `${tls ? "https" : "http"}://${authority}`,
    async close() {
      const idle = setInterval(() => {
        server.closeIdleConnections();
        for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      }, 20);
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}

function becomeIssuer(host: Host): void {
  const { policy, extension } = host.server;
  const other = policy.oauth ? "The spec's http.oauth" : extension?.identify ? "The extension's identify" : undefined;
  if (other) throw new ToolError("invalid_arguments", `${other} already signs callers in, so leave out --oauth.`);
  host.callers.grants = new OAuthGrants(host, new RateLimits(host.rates, host.now));
}

function serverFor(tls: ListenOptions["tls"], listener: Listener): Server {
  if (!tls) return createServer(TIMEOUTS, listener);
  try {
    return createSecureServer({ ...TIMEOUTS, ...tls, handshakeTimeout: TIMEOUTS.headersTimeout }, listener);
  } catch (error) {
    const advice = "--tls-cert and --tls-key must be a PEM certificate and its own key, without a passphrase";
    throw new ToolError("invalid_arguments", `${advice} (${(error as Error).message}).`);
  }
}
