import cluster from "node:cluster";
import type { StoredEntry } from "../access/audit/entries.js";
import { outliveStrayErrors } from "../actions/stray-errors.js";
import { ToolError } from "../base/tool-error.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { type ListenOptions, listenHttp } from "../host/listen-http.js";
import { joinHost } from "../host/start-host.js";
import { type Orders, type Report, specDigest, toldToStop } from "../host/workers.js";
import { AT_ONCE, Gathering } from "../store/gathering.js";
import { exportSpans } from "../telemetry/export-spans.js";

const report = (message: Report): Promise<void> => new Promise((resolve) => process.send?.(message, () => resolve()));

/** Answers requests until it is stopped, and then finishes those that it has. */
export async function serveAsWorker(
  server: ServerDefinition,
  site: Site,
  listening: ListenOptions,
  orders: Orders,
): Promise<void> {
  const interrupted = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const stopped = Promise.race([interrupted, toldToStop()]);
  const closers: (() => Promise<unknown>)[] = [];
  try {
    if (specDigest(server) !== orders.specDigest)
      throw new ToolError("conflict", "The spec has changed since the server was started. Restart the server.");
    const host = await joinHost(server, site);
    closers.push(host.close);
    outliveStrayErrors(host.log);
    const endSpans = await exportSpans(server.catalogue);
    if (endSpans) closers.push(endSpans);
    const entries = new Gathering(AT_ONCE, (entries: readonly StoredEntry[]) => report({ entries }));
    if (orders.sendsEntries) host.watchers.add((entry) => entries.add(entry));
    const { address, close } = await listenHttp(host, { ...listening, port: orders.port });
    closers.push(close);
    await report({ address });
    await stopped;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    await report({ failure: { code: error.code, message: error.message } });
  } finally {
    for (const close of closers.reverse()) await close();
    cluster.worker?.disconnect();
    // A handler that ignored its time limit may still hold a timer or a socket.
    setTimeout(() => process.exit(), 1000).unref();
  }
}
