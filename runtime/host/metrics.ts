import { createServer } from "node:http";
import { Counter, Histogram, Registry } from "prom-client";
import { auditedNames } from "../access/audit/find-entries.js";
import { ERROR_CODES } from "../base/tool-error.js";
import type { Host } from "./host.js";
import { listen } from "./listen.js";
import type { Listening } from "./listen-http.js";

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** Counts what the audit log hears. Every label's value comes from the spec or the runtime, so no caller can add one. */
export function countCalls({ watchers, server, tools }: Pick<Host, "watchers" | "server" | "tools">): Registry {
  const known = new Set(auditedNames(server, tools));
  const registry = new Registry();
  const registers = [registry];
  const calls = new Counter({
    name: "toolwright_calls_total",
    help: "Calls, by tool and outcome.",
    labelNames: ["tool", "outcome"],
    registers,
  });
  const refusals = new Counter({
    name: "toolwright_refusals_total",
    help: "Calls that were refused or failed, by code.",
    labelNames: ["code"],
    registers,
  });
  const time = new Histogram({
    name: "toolwright_call_duration_seconds",
    help: "The time of a call, by tool.",
    labelNames: ["tool"],
    buckets: SECONDS,
    registers,
  });
  watchers.add(({ tool: name, outcome, reason, durationMs }) => {
    // The owner's own changes pass through no pipeline.
    if (durationMs === null) return;
    const tool = known.has(name) ? name : "(other)";
    calls.inc({ tool, outcome });
    time.observe({ tool }, durationMs / 1000);
    if (outcome !== "ok")
      refusals.inc({ code: ERROR_CODES.find((code) => reason.startsWith(`${code}:`)) ?? "internal" });
  });
  return registry;
}

/** Serves Prometheus's text on a port of its own, which needs no token. */
export async function listenForMetrics(
  metrics: () => Promise<string>,
  port: number,
  hostname: string,
): Promise<Listening> {
  const server = createServer(async (request, response) => {
    const text = request.url?.split("?")[0] === "/metrics" ? await metrics().catch(() => undefined) : undefined;
    response.writeHead(text === undefined ? 404 : 200, { "content-type": Registry.PROMETHEUS_CONTENT_TYPE }).end(text);
  });
  const { authority } = await listen(server, port, hostname, "--metrics-port");
  return {
    address: `http://${authority}/metrics`,
    close: () => new Promise((resolve) => void server.close(() => resolve()).closeAllConnections()),
  };
}
