import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../test/databases/servers.js";
import { barChart } from "./chart.js";
import { residentMb, type Served, serve } from "./processes.js";
import { figure, inRounds, median, printTable } from "./report.js";
import { ACCOUNT, callOf, load, type Revision, serveTickets } from "./tickets.js";

const ROUNDS = 5;
const SECONDS = 4;
const BOTH: Revision[] = ["2025-11-25", "2026-07-28"];
const LIMIT = "node:http and Ajv";

const PEERS: [name: string, file: string, revisions: Revision[]][] = [
  ["SDK 2.x", "sdk-2", BOTH],
  ["SDK 1.x", "sdk-1", ["2025-11-25"]],
  ["fastmcp", "fastmcp", ["2025-11-25"]],
  [LIMIT, "bare", ["2025-11-25"]],
];

export async function benchHttp({ chart }: { readonly chart?: string }): Promise<void> {
  const tickets = await serveTickets();
  const contenders = BOTH.map((revision) => ({ name: "Toolwright", revision, server: tickets as Served }));
  for (const [name, file, revisions] of PEERS) {
    const store = join(tickets.data, "store.db");
    const server = await serve([`bench/peers/${file}.js`, store, ACCOUNT, String(await freePort())]);
    contenders.push(...revisions.map((revision) => ({ name, revision, server })));
  }
  const rounds = await inRounds(ROUNDS + 1, contenders, async ({ server, revision }) => ({
    ...(await load(server.url, callOf(revision, tickets.token), SECONDS)),
    mb: residentMb(server.pid),
  }));
  const results = contenders.map(({ name, revision }, at) => {
    // The first round warms each process up.
    const kept = rounds[at]?.slice(1) ?? [];
    const middle = (key: "perSecond" | "p99Ms") => median(kept.map((round) => round[key]));
    return { name, revision, perSecond: middle("perSecond"), p99Ms: middle("p99Ms"), mb: kept.at(-1)?.mb ?? 0 };
  });
  await Promise.all([...new Set(contenders.map(({ server }) => server))].map(({ stop }) => stop()));

  printTable("HTTP calls", ["Server", "Revision", "Calls a second", "p99 ms", "Memory MB"], results.map(Object.values));
  const limit = results.find(({ name }) => name === LIMIT)?.perSecond ?? Number.NaN;
  const ratios = results.slice(0, BOTH.length).map((ours) => {
    const peers = results.filter(
      ({ name, revision }) => revision === ours.revision && name !== ours.name && name !== LIMIT,
    );
    const sdks = peers.filter(({ name }) => name.startsWith("SDK"));
    return [
      ours.revision,
      ours.perSecond / Math.max(...peers.map(({ perSecond }) => perSecond)),
      `${figure((100 * ours.perSecond) / limit)}%`,
      ours.p99Ms / Math.min(...sdks.map(({ p99Ms }) => p99Ms)),
      ours.mb / Math.min(...sdks.map(({ mb }) => mb)),
    ];
  });
  printTable(
    "HTTP ratios",
    ["Revision", "Calls ÷ fastest peer's", "Share of the limit", "p99 ÷ best SDK's", "Memory ÷ best SDK's"],
    ratios,
  );
  if (!chart) return;
  const bars = results.map(({ name, revision, perSecond }) => ({
    label: name === LIMIT ? `${name} (no MCP)` : `${name}, ${revision}`,
    value: perSecond,
    isOurs: name === "Toolwright",
  }));
  writeFileSync(chart, barChart("Calls a second, at 16 connections. Only Toolwright has guards on.", bars));
}
