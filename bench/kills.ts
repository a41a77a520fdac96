import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { serve } from "./processes.js";
import { printTable } from "./report.js";
import { ACCOUNT, callOf, NEW_TICKET, ownerOf } from "./tickets.js";

const KILLS = Number(process.env.BENCH_KILLS ?? 1000);
const WRITERS = 8;

/** Kills a server in the middle of its writes, again and again, and looks for each acknowledged one afterwards. */
export async function benchKills(): Promise<void> {
  const owner = ownerOf("bench/tickets.yaml");
  const token = await owner.account(ACCOUNT);
  let [acknowledged, unanswered] = [0, 0];
  for (const ms of fc.sample(fc.integer({ min: 0, max: 150 }), { seed: 1, numRuns: KILLS, unbiased: true })) {
    const { url, stop } = await serve(owner.words("serve", "--port", "0"));
    const send = async (tool: string, args: object): Promise<string | undefined> => {
      const reply = await fetch(url, callOf("2025-11-25", token, tool, args))
        .then((response) => response.text())
        .catch(() => undefined);
      if (reply === undefined) return void unanswered++;
      return JSON.parse(reply).result?.structuredContent?.id ?? Promise.reject(new Error(reply));
    };
    const leastPriority = new Map<string, number>();
    const write = async (): Promise<boolean> => {
      const id = await send("create_ticket", NEW_TICKET);
      if (!id) return false;
      leastPriority.set(id, 3);
      return (await send("update_ticket", { id, priority: 4 })) !== undefined && Boolean(leastPriority.set(id, 4));
    };
    await write();
    const writers = Array.from({ length: WRITERS }, async () => {
      while (await write());
    });
    await sleep(ms);
    await Promise.all([stop("SIGKILL"), ...writers]);
    acknowledged += [...leastPriority.values()].reduce((sum, priority) => sum + priority - 2, 0);
    assertKept(join(owner.data, "store.db"), leastPriority);
  }
  printTable(
    "Kills, after which every acknowledged write was there",
    ["Kills", "Acknowledged writes", "Unanswered"],
    [[`${KILLS}`, `${acknowledged}`, `${unanswered}`]],
  );
}

/** It reads as an outsider, and leaves the log for the next server to recover. */
function assertKept(file: string, leastPriority: ReadonlyMap<string, number>): void {
  const store = new Sqlite(file, { readonly: true });
  const priorityOf = store.prepare<[string], number>("select priority from record_ticket where id = ?").pluck();
  const lost = [...leastPriority].filter(([id, least]) => !((priorityOf.get(id) ?? 0) >= least));
  // No entry is ever missing from the count, though old ones are dropped.
  const [writes, entries] = store
    .prepare("select (select sum(priority - 2) from record_ticket), (select max(seq) from tw_audit_writes)")
    .raw()
    .get() as number[];
  store.close();
  if (lost.length > 0) throw new Error(`Acknowledged writes are lost: ${lost.join("; ")}`);
  if (writes !== entries) throw new Error(`The store has ${writes} writes and ${entries} audit entries.`);
}
