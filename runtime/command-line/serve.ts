import { readFileSync, realpathSync } from "node:fs";
import { InvalidArgumentError, type Command as Program } from "commander";
import { outliveStrayErrors } from "../actions/stray-errors.js";
import { ToolError } from "../base/tool-error.js";
import { HTTP_PORT } from "../commands/console.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { Host } from "../host/host.js";
import { startHost } from "../host/start-host.js";
import { isOutOfRoom } from "../store/disk-room.js";
import { describeFailure } from "../store/store.js";
import { hasPassword } from "../vault/vault.js";
import { readPasswords } from "./read-password.js";
import type { Closers, WatchOptions } from "./watching.js";
import { startWatching } from "./watching.js";

const MOST_WORKERS = 64;

interface ServeOptions extends WatchOptions {
  readonly port: number;
  readonly workers: number;
  readonly publicUrl?: URL;
  readonly trustProxy?: boolean;
  readonly oauth?: boolean;
  readonly tlsCert?: Buffer;
  readonly tlsKey?: Buffer;
  readonly passwordStdin?: boolean;
}

export function addServe(program: Program, server: ServerDefinition, site: () => Site): void {
  const command = program
    .command("serve")
    .description("Migrate the store and serve, until interrupted.")
    .option("--port <n>", "the port; 0 picks a free one", port, server.catalogue.http ? HTTP_PORT : 0)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--workers <n>", "answer requests in this many processes", workerCount, 1)
    .option("--public-url <url>", "the address that clients use, behind a proxy", webAddress)
    .option("--trust-proxy", "believe the X-Forwarded-For and X-Forwarded-Proto that one proxy in front adds")
    .option("--tls-cert <file>", "serve HTTPS with this PEM certificate chain", pemFile)
    .option("--tls-key <file>", "the certificate's PEM private key", pemFile)
    .option("--metrics-port <n>", "serve Prometheus's text at /metrics on this port", port)
    .option("--audit-log <file>", "also append each audit entry as a line of JSON; - is standard output")
    .action(async (options: ServeOptions) => {
      if (!options.tlsCert !== !options.tlsKey) command.error("error: --tls-cert and --tls-key go together.");
      const { current } = await readPasswords(command, { current: options.passwordStdin && hasPassword(site()) });
      await serve(server, site(), options, current);
    });
  if (server.catalogue.http) command.option("--oauth", "let clients sign the server's accounts in by OAuth");
  if (server.catalogue.pipe) command.option("--password-stdin", "start unlocked, with the password on standard input");
}

async function serve(
  server: ServerDefinition,
  site: Site,
  options: ServeOptions,
  password: string | undefined,
): Promise<void> {
  const { port, host: hostname, publicUrl, trustProxy, oauth, tlsCert, tlsKey, workers } = options;
  const tls = tlsCert && tlsKey && { cert: tlsCert, key: tlsKey };
  const listening = { port, hostname, publicUrl, trustProxy, oauth, tls, frontEnd: frontEndOf(site) };
  const { http, pipe, name } = server.catalogue;
  if (pipe && workers > 1) {
    const why = "One process must own the pipe and the vault's key, so a server with `pipe` has no workers.";
    throw new ToolError("invalid_arguments", `${why} Leave out --workers, or take \`pipe\` out of the spec.`);
  }
  const [{ listenHttp }, { listenOnPipe }, cluster] = await Promise.all([
    import("../host/listen-http.js"),
    import("../mcp/pipe/listen.js"),
    workers > 1 ? import("../host/workers.js") : undefined,
  ]);
  const orders = cluster?.ownOrders();
  if (orders) return (await import("./serve-as-worker.js")).serveAsWorker(server, site, listening, orders);

  const { host, stop } = await startHost(server, site, { isShared: workers > 1 });
  const [listeners, watchers]: [Closers, Closers] = [[], []];
  outliveStrayErrors(host.log);
  const interrupted = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  try {
    const metrics = await startWatching(host, options, watchers);
    if (password !== undefined) await host.vault.unlock(password);
    const web = await (cluster ? cluster.startWorkers(host, workers, port, hostname) : listenHttp(host, listening));
    listeners.push(web.close);
    if (pipe) listeners.push(await listenOnPipe(host));
    const address = publicUrl?.href ?? web.address;
    const link = await host.links
      .announce(address)
      .then(() => invitation(host, address))
      .catch((error) => {
        // It can serve without either, and is well again as soon as there is room.
        if (!isOutOfRoom(error)) throw error;
        host.log("error", describeFailure(host.store, error));
        return "";
      });
    process.stdout.write(`${web.address}\n${link}`);
    if (host.vault.isLocked())
      host.log("info", `The vault is locked. Sign in to the console, or run: ${site.commandLine("unlock")}`);
    if (http) host.log("info", `${name} answers MCP over HTTP at the path ${http.path}.`);
    if (pipe) host.log("info", `${name} answers MCP clients that launch: ${site.commandLine("stdio")}`);
    if (metrics) host.log("info", `${name} serves its metrics at ${metrics}`);
    await ("lost" in web ? Promise.race([interrupted, web.lost]) : interrupted);
  } finally {
    await Promise.all(listeners.map((close) => close()));
    await Promise.all([stop(), ...watchers.map((close) => close())]);
    // A handler that ignored its time limit may still hold a timer or a socket.
    setTimeout(() => process.exit(), 1000).unref();
  }
}

/** A deployed server's output goes to a log, where a link would make its readers the owner. */
async function invitation(host: Host, address: string): Promise<string> {
  const isPrivate = process.stdout.isTTY || !host.server.catalogue.http;
  return isPrivate && !host.vault.hasPassword()
    ? `Open the console with this one-time link: ${await host.links.forOwner(address)}\n`
    : "";
}

/** A desktop client has neither the shell's PATH nor its folder, so it gets this very Node and script. */
function frontEndOf({ launcher: [, ...words] }: Site): string[] | undefined {
  const [, script] = process.argv;
  return script === undefined ? undefined : [process.execPath, realpathSync(script), ...words, "stdio"];
}

function pemFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InvalidArgumentError(`The file cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

function workerCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_WORKERS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_WORKERS}.`);
}

function webAddress(text: string): URL {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text);
  throw new InvalidArgumentError("Give a whole address, such as https://mcp.example.org.");
}
