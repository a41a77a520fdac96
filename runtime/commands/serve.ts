import { InvalidArgumentError, type Command as Program } from "commander";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../host/host.js";
import { startHost } from "../host/start-host.js";
import { describeError } from "../log.js";

const HTTP_PORT = 8080;

interface ServeOptions {
  readonly port: number;
  readonly host: string;
  readonly publicUrl?: URL;
}

export function addServe(program: Program, server: ServerDefinition, site: () => Site): void {
  program
    .command("serve")
    .description("Migrate the store and serve, until interrupted.")
    .option("--port <n>", "the port; 0 picks a free one", port, server.catalogue.http ? HTTP_PORT : 0)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--public-url <url>", "the address that clients use, behind a proxy", webAddress)
    .action((options: ServeOptions) => serve(server, site(), options));
}

async function serve(
  server: ServerDefinition,
  site: Site,
  { port, host: hostname, publicUrl }: ServeOptions,
): Promise<void> {
  const [{ listenHttp }, { listenOnPipe }] = await Promise.all([
    import("../http/listen.js"),
    import("../pipe/listen.js"),
  ]);
  const { http, pipe, name } = server.catalogue;
  const { host, stop } = await startHost(server, site);
  const listeners: (() => Promise<void>)[] = [];
  // One handler's stray promise must not end every caller's server.
  process.on("unhandledRejection", (error) => host.log("error", `Unhandled rejection: ${describeError(error)}`));
  const interrupted = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  try {
    const web = await listenHttp(host, { port, hostname, publicUrl });
    listeners.push(web.close);
    if (pipe) listeners.push(await listenOnPipe(host));
    process.stdout.write(`${web.address}\n`);
    if (http) host.log("info", `${name} answers MCP over HTTP at the path ${http.path}.`);
    if (pipe) host.log("info", `${name} answers MCP clients that launch: ${site.commandLine("stdio")}`);
    await interrupted;
  } finally {
    await Promise.all(listeners.map((close) => close()));
    await stop();
    // A handler that ignored its time limit may still hold a timer or a socket.
    setTimeout(() => process.exit(), 1000).unref();
  }
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

function webAddress(text: string): URL {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text);
  throw new InvalidArgumentError("Give a whole address, such as https://mcp.example.org.");
}
