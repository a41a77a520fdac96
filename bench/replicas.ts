import { createDatabase, startServer } from "../test/databases/servers.js";
import { newFolder, serve } from "./processes.js";
import { inRounds, median, printTable } from "./report.js";
import { callOf, load, serveTickets } from "./tickets.js";

export async function benchReplicas(): Promise<void> {
  const postgres = await startServer("postgres");
  try {
    const first = await serveTickets(["--database", await createDatabase(postgres.url)]);
    const second = await serve([...first.words("serve", "--port", "0"), "--data", newFolder()]);
    const call = callOf("2025-11-25", first.token);
    const setups = [[first], [first, second]];
    const rounds = await inRounds(6, setups, (replicas) =>
      Promise.all(replicas.map(({ url }) => load(url, call, 4, 16 / replicas.length))),
    );
    await Promise.all([first.stop(), second.stop()]);
    const rows = rounds.map(([_warmUp, ...kept], at) => [
      at + 1,
      median(kept.map((loads) => loads.reduce((sum, { perSecond }) => sum + perSecond, 0))),
      median(kept.map((loads) => Math.max(...loads.map(({ p99Ms }) => p99Ms)))),
    ]);
    printTable("Replicas on PostgreSQL", ["Replicas", "Calls a second", "p99 ms"], rows);
  } finally {
    await postgres.remove();
  }
}
