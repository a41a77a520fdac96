import { copyAuditLog } from "../host/audit-file.js";
import type { Host } from "../host/host.js";
import { exportSpans } from "../telemetry/export-spans.js";

export interface WatchOptions {
  readonly host: string;
  readonly metricsPort?: number;
  readonly auditLog?: string;
}

/** Starts what the flags and the `OTEL_*` variables ask for. It adds to `closers` whatever ends them. */
export async function startWatching(
  host: Host,
  options: WatchOptions,
  closers: (() => Promise<void>)[],
): Promise<string | undefined> {
  const endSpans = await exportSpans(host.server.catalogue);
  if (endSpans) closers.push(endSpans);
  if (options.auditLog !== undefined) copyAuditLog(host, options.auditLog);
  if (options.metricsPort === undefined) return undefined;
  const { countCalls, listenForMetrics } = await import("../host/metrics.js");
  const registry = countCalls(host);
  const { address, close } = await listenForMetrics(() => registry.metrics(), options.metricsPort, options.host);
  closers.push(close);
  return address;
}
