import cluster, { type Worker } from "node:cluster";
import { createServer } from "node:net";
import type { StoredEntry } from "../access/audit/entries.js";
import { digestOf } from "../base/secret-token.js";
import { type ErrorCode, ToolError } from "../base/tool-error.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Host } from "./host.js";
import { listen } from "./listen.js";
import type { Listening } from "./listen-http.js";

// The process that was started keeps the data folder, migrates and runs the jobs. Its workers answer the requests.

const ORDERS = "TOOLWRIGHT_WORKER";
const STOP = "stop";
/** A worker that ends this soon is not replaced at once, since the next may too. */
const SHORT_LIFE_MS = 1000;

export interface Orders {
  readonly port: number;
  readonly specDigest: string;
  /** Someone is watching the audit entries. */
  readonly sendsEntries: boolean;
}

export type Report =
  | { readonly address: string }
  | { readonly entries: readonly StoredEntry[] }
  | { readonly failure: { readonly code: ErrorCode; readonly message: string } };

export const specDigest = ({ extension: _, ...generated }: ServerDefinition): string =>
  digestOf(JSON.stringify(generated));

/** What this process is to do, if it is a worker. */
export function ownOrders(): Orders | undefined {
  const text = cluster.isWorker ? process.env[ORDERS] : undefined;
  return text === undefined ? undefined : JSON.parse(text);
}

export const toldToStop = (): Promise<void> =>
  new Promise((resolve) => process.on("message", (message) => message === STOP && resolve()));

export interface Workers extends Listening {
  /** Rejects once no worker is left, and none can be started. */
  readonly lost: Promise<never>;
}

/** Starts workers on one port, each as this process was started, and replaces those that die. */
export async function startWorkers(host: Host, count: number, port: number, hostname: string): Promise<Workers> {
  const orders: Orders = {
    port: await settledPort(port, hostname),
    specDigest: specDigest(host.server),
    sendsEntries: host.watchers.size > 0,
  };
  const [running, timers] = [new Set<Worker>(), new Set<NodeJS.Timeout>()];
  let [isStopping, givenUp] = [false, 0];
  let lose: (error: unknown) => void;
  const lost = new Promise<never>((_, reject) => {
    lose = reject;
  });
  lost.catch(() => {});

  const start = (): Promise<string> =>
    new Promise((resolve, reject) => {
      const worker = cluster.fork({ [ORDERS]: JSON.stringify(orders) });
      let readyAt: number | undefined;
      running.add(worker);
      worker.on("error", reject).on("message", (report: Report) => {
        if ("entries" in report) for (const entry of report.entries) for (const watch of host.watchers) watch(entry);
        else if ("failure" in report) reject(new ToolError(report.failure.code, report.failure.message));
        else if ("address" in report) {
          readyAt = performance.now();
          resolve(report.address);
          if (isStopping) worker.send(STOP);
        }
      });
      worker.process.on("close", (status, signal) => {
        running.delete(worker);
        const ended = `A worker ended (${signal ?? `status ${status}`})`;
        if (readyAt === undefined) return reject(new ToolError("unavailable", `${ended} as it started.`));
        if (isStopping) return;
        host.log("error", `${ended}, and is replaced.`);
        replace(performance.now() - readyAt < SHORT_LIFE_MS ? SHORT_LIFE_MS : 0);
      });
    });

  const replace = (afterMs: number): void => {
    const timer = setTimeout(() => {
      timers.delete(timer);
      start().catch((error) => {
        if (isStopping) return;
        host.log("error", `A worker could not start: ${error.message}`);
        if (error.code !== "conflict") replace(SHORT_LIFE_MS);
        else if (++givenUp === count) lose(error);
      });
    }, afterMs);
    timers.add(timer);
  };

  const close = async (): Promise<void> => {
    isStopping = true;
    for (const timer of timers) clearTimeout(timer);
    const ending = [...running].map((worker) => new Promise((resolve) => worker.process.once("close", resolve)));
    for (const worker of running) worker.send(STOP, () => {});
    await Promise.all(ending);
  };

  const [address = ""] = await Promise.all(Array.from({ length: count }, start)).catch(async (error) => {
    await close();
    throw error;
  });
  return { address, close, lost };
}

/** A later worker must get the port that the first ones have, so 0 cannot be left to each. */
async function settledPort(port: number, hostname: string): Promise<number> {
  const probe = createServer();
  const { port: free } = await listen(probe, port, hostname);
  await new Promise((resolve) => probe.close(resolve));
  return free;
}
