import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import express from "express";
import type { Host } from "../host/host.js";
import { readMeta } from "../store/meta.js";
import { ToolError } from "../tool-error.js";
import { mcpEndpoint } from "./endpoint.js";
import { isLoopback } from "./origin.js";
import { send } from "./reply.js";

export interface ListenOptions {
  readonly port: number;
  readonly hostname: string;
  readonly publicUrl?: URL;
}

export interface Listening {
  readonly address: string;
  /** Takes no new request, and resolves when the open ones are answered. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 30_000;

export async function listenHttp(host: Host, { port, hostname, publicUrl }: ListenOptions): Promise<Listening> {
  if (!isLoopback(hostname) && publicUrl?.protocol !== "https:") {
    throw new ToolError(
      "forbidden",
      `Plain HTTP on ${hostname} would send tokens in the clear. Put an HTTPS proxy in front, and give its address as --public-url.`,
    );
  }
  const { http } = host.server.catalogue;
  const mcp = http && mcpEndpoint(host, http, publicUrl);
  const mcpPath = http?.path.replace(/\/$/, "");
  const app = webApp(host);

  const server = createServer({ headersTimeout: 10_000, connectionsCheckingInterval: 1000 }, (request, response) => {
    // Routing through Express would take more time than a call does.
    if (mcp && request.url?.replace(/\/?(\?.*)?$/, "") === mcpPath) mcp(request, response);
    else app(request, response);
  });
  // Longer than the usual proxies keep theirs, so that it is never this side that closes under a request.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, hostname), "listening").catch((error) => {
    throw new ToolError(
      "unavailable",
      `Cannot listen on ${hostname}, port ${port} (${error.code}). Choose another with --port or --host.`,
    );
  });

  return {
    address: `http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${(server.address() as AddressInfo).port}`,
    async close() {
      const idle = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}

function webApp(host: Host): express.Express {
  const app = express().disable("x-powered-by");
  app.get("/healthz", async (_, response) => {
    const isReachable = await readMeta(host.store.reader, "cursorKey").then(Boolean, () => false);
    send(response, { status: isReachable ? 200 : 503, body: { status: isReachable ? "ok" : "unavailable" } });
  });
  app.use((_, response) =>
    send(response, { status: 404, body: { error: { code: "NOT_FOUND", message: "There is nothing at this path." } } }),
  );
  return app;
}
