import { setImmediate } from "node:timers/promises";
import { server as crm } from "../generated/crm/server.js";
import { server as novara } from "../generated/novara/server.js";
import { server as raindrop } from "../generated/raindrop/server.js";
import type { Caller } from "../runtime/core/caller.js";
import { OWNER_ACCOUNT } from "../runtime/definition/identify.js";
import { allCells } from "../runtime/definition/policy.js";
import type { ServerDefinition } from "../runtime/definition/server.js";
import { siteOf } from "../runtime/definition/site.js";
import type { Host } from "../runtime/host/host.js";
import { openHost } from "../runtime/host/open-host.js";
import { startHost } from "../runtime/host/start-host.js";
import { callTool } from "../runtime/mcp/served.js";
import type { Values } from "../runtime/schema/schema.js";
import { migrate } from "../runtime/store/migrations/migrate.js";
import { query } from "../test/databases/servers.js";
import { fillCrm, fillNovara, fillRaindrop, notesInPostgres, RARE_WORD } from "./fill.js";
import { newFolder } from "./processes.js";
import { figure, inRounds, median, printTable, timed } from "./report.js";
import { withPostgres } from "./toolbox.js";

const SMALL = 10_000;
const ROUNDS = 301;

type Case = [name: string, tool: string, args: Values, rows?: number, as?: Partial<Caller>];
type Page = { items: Values[]; nextCursor: string | null };

async function call(host: Host, tool: string, args: Values, rows?: number, as?: Partial<Caller>): Promise<Page> {
  const caller = {
    name: "bench",
    account: OWNER_ACCOUNT,
    role: "",
    rateKey: "",
    cells: new Set(allCells(host.server.policy)),
    ...as,
  };
  const result = await callTool(host, caller, tool, args);
  const page = result?.structuredContent as Page | undefined;
  if (page && (rows === undefined || page.items.length === rows)) return page;
  throw new Error(`${tool} was answered with: ${JSON.stringify(result?.content)}`);
}

/** Follows every cursor, and returns the last one with a row of its page. */
async function lastPage(host: Host, tool: string, limit: number): Promise<{ cursor?: string; row: Values }> {
  for (let cursor: string | undefined; ; ) {
    const { items, nextCursor } = await call(host, tool, { limit, cursor }, limit);
    if (nextCursor === null) return { cursor, row: items[0] ?? {} };
    cursor = nextCursor;
  }
}

async function novaraCases(host: Host): Promise<Case[]> {
  const { cursor, row } = await lastPage(host, "list_items", 100);
  return [
    ["Mixed list, first page", "list_items", {}, 100],
    ["Mixed list, last page", "list_items", { cursor }, 100],
    ["List of one kind", "list_items", { type: "note" }, 100],
    ["Read", "read_item", { type: row.type, id: row.id }],
    ["Search with 10 hits", "search_items", { query: RARE_WORD }, 10],
  ];
}

async function raindropCases(host: Host): Promise<Case[]> {
  const { cursor, row } = await lastPage(host, "list_entries", 50);
  return [
    ["List, first page", "list_entries", { limit: 50 }, 50],
    ["List, last page", "list_entries", { limit: 50, cursor }, 50],
    ["List of `unread`", "list_entries", { limit: 50, state: "unread" }, 50],
    ["List of one feed", "list_entries", { limit: 50, feedId: row.feedId }, 50],
    ["Subscriptions with `unreadCount`", "list_subscriptions", { limit: 50 }, 50],
    ["Read", "get_entry", { entryId: row.entryId }],
    ["Search with 10 hits", "list_entries", { query: RARE_WORD }, 10],
  ];
}

async function crmCases(): Promise<Case[]> {
  const listing = (name: string, role: string, team: string): Case => [
    name,
    "list_deals",
    { limit: 9 },
    9,
    { role, claims: { team } },
  ];
  return [
    listing("Under no rule", "admin", "many"),
    listing("The team has nearly every deal", "manager", "many"),
    listing("The team has one deal in 1,000", "seller", "few"),
    listing("All but one deal in 1,000 are another's own", "seller", "many"),
  ];
}

/** How long a search that no index helps takes, and the longest that another caller's list takes meanwhile. */
async function benchShortSearch(host: Host): Promise<void> {
  const rows = [];
  for (const [query, hits] of [
    ["a", 100],
    ["开会", 0],
  ] as const) {
    let [isSearching, slowest] = [true, 0];
    const searching = timed(() => call(host, "search_items", { query }, hits)).finally(() => {
      isSearching = false;
    });
    const list = () => call(host, "list_items", { type: "note", limit: 5 }, 5);
    while (isSearching) slowest = Math.max(slowest, await timed(() => setImmediate().then(list)));
    rows.push([`\`${query}\`, ${hits ? "in most items" : "in none"}`, await searching, slowest]);
  }
  printTable("Short searches in the large vault", ["Query", "ms", "Another caller's slowest call, ms"], rows);
}

async function compare(
  server: ServerDefinition,
  large: number,
  fill: (host: Host, size: number) => Promise<void>,
  casesOf: (host: Host) => Promise<Case[]>,
  inLarge?: (host: Host) => Promise<void>,
): Promise<void> {
  const stores = [];
  for (const size of [SMALL, large]) {
    const running = await startHost(server, siteOf(server.catalogue, { data: newFolder() }));
    await fill(running.host, size);
    stores.push({ ...running, cases: await casesOf(running.host) });
  }
  const rows = [];
  for (const [at, [name]] of (stores[0]?.cases ?? []).entries()) {
    const times = await inRounds(ROUNDS, stores, ({ host, cases }) => {
      const [, tool, args, count, as] = cases[at] as Case;
      return timed(() => call(host, tool, args, count, as));
    });
    const [few = 0, many = 0] = times.map(median);
    rows.push([name, few, many, many / few]);
  }
  printTable(server.catalogue.command, ["Call", `ms at ${figure(SMALL)}`, `ms at ${figure(large)}`, "Ratio"], rows);
  if (stores[1]) await inLarge?.(stores[1].host);
  for (const { stop } of stores) await stop();
}

export const benchNovara = (): Promise<void> => compare(novara, 100_000, fillNovara, novaraCases, benchShortSearch);
export const benchRaindrop = (): Promise<void> => compare(raindrop, 1_000_000, fillRaindrop, raindropCases);
export const benchCrm = (): Promise<void> => compare(crm, 1_000_000, fillCrm, crmCases);

/** The texts are written by the database, since a million calls would take an hour. */
export function benchSearch(): Promise<void> {
  return withPostgres(async (newDatabase) => {
    const hosts = [];
    for (const size of [SMALL, 1_000_000]) {
      const database = await newDatabase();
      const site = siteOf(novara.catalogue, { data: newFolder(), database });
      await (await openHost(novara, site, (store) => migrate(store, novara, { site }))).close();
      await query(database, notesInPostgres(size));
      hosts.push({ ...(await startHost(novara, site)), database });
      await query(database, "vacuum analyze");
    }
    const rows = [];
    for (const [name, rounds] of [
      ["With `pg_trgm`", ROUNDS],
      ["Without", 3],
    ] as const) {
      const search = ({ host }: { host: Host }) =>
        timed(() => call(host, "search_items", { query: RARE_WORD, type: "note" }, 10));
      const [few = 0, many = 0] = (await inRounds(rounds, hosts, search)).map(median);
      rows.push([name, few, many, many / few]);
      for (const { database } of hosts) await query(database, "drop extension if exists pg_trgm cascade");
    }
    printTable(
      "A search with 10 hits on PostgreSQL",
      ["Index", `ms at ${figure(SMALL)}`, "ms at 1,000,000", "Ratio"],
      rows,
    );
    for (const { stop } of hosts) await stop();
  });
}
