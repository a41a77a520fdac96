import { join } from "node:path";
import { createDatabase, query, startServer } from "../test/databases/servers.js";
import { serveToolbox, TOOLBOX_VERSION } from "./peers/toolbox.js";
import { type Served, serve } from "./processes.js";
import { inRounds, median, printTable } from "./report.js";
import { ACCOUNT, callOf, load, NEW_TICKET, ownerOf, serveTickets, TICKETS } from "./tickets.js";

const ROUNDS = 5;
const SECONDS = 2;
const OLDER = "2025-11-25";

interface Contender {
  readonly server: Served;
  readonly call: ReturnType<typeof callOf>;
  readonly expected?: string;
}

/** Contenders by name, and the pairs of them whose ratio is wanted. */
interface Contest<Name extends string> {
  readonly contenders: Record<Name, Contender>;
  readonly ratios: readonly [ours: NoInfer<Name>, theirs: NoInfer<Name>][];
}

/** The query that a list makes of the store. */
const listing = (limit: string): string => `select id, subject, status, priority, phone from record_ticket
  where "_owner" = '${ACCOUNT}' and "_deletedAt" is null order by "_deletedAt" desc, "createdAt" desc, id desc limit ${limit}`;

/** Lists and creates on a store: in its files, or in the database at this URL. */
async function onStore(newDatabase?: () => Promise<string>): Promise<void> {
  const database = await newDatabase?.();
  const one = await serveTickets({ database });
  const two = await serveTickets({ database: await newDatabase?.(), workers: 2 });
  // The creates have a store of their own, so that they slow no list.
  const written = await serveTickets({ database: await newDatabase?.() });
  const toolbox = await serveToolbox(database ?? join(one.data, "store.db"), listing(database ? "$1" : "?"));
  await compare(database ? "A PostgreSQL store" : "A SQLite store", {
    contenders: {
      Toolbox: { server: toolbox, call: callOf(OLDER, "") },
      List: { server: one, call: callOf(OLDER, one.token) },
      "List, two workers": { server: two, call: callOf(OLDER, two.token) },
      "List on 2026-07-28": { server: one, call: callOf("2026-07-28", one.token) },
      Create: { server: written, call: callOf(OLDER, written.token, "create_ticket", NEW_TICKET), expected: '"id":"' },
    },
    ratios: [
      ["List", "Toolbox"],
      ["List, two workers", "Toolbox"],
      ["List on 2026-07-28", "List"],
      ["Create", "List"],
    ],
  });
}

async function onOutside(desk: string): Promise<void> {
  await query(
    desk,
    `create table tickets (id integer primary key, agent text not null, subject text not null, status text not null, priority integer not null);
     insert into tickets select n, '${ACCOUNT}', 'Ticket ' || n, 'open', 3 from generate_series(1, ${TICKETS}) n;
     analyze tickets`,
  );
  const api = await serve(["bench/peers/api.js"]);
  const { origin } = new URL(api.url);
  const owner = ownerOf("bench/outside.yaml");
  const token = await owner.account(ACCOUNT);
  const ours = await serve(owner.words("serve", "--port", "0"), {
    DESK_URL: desk,
    API_URL: origin,
    API_KEY: "bench-credential",
  });
  const statement = `select id, subject, status, priority from tickets where agent = '${ACCOUNT}' order by id desc limit $1`;
  const unguarded = (server: Served): Contender => ({ server, call: callOf(OLDER, "") });
  await compare("A PostgreSQL source, and an API", {
    contenders: {
      Toolbox: unguarded(await serveToolbox(desk, statement)),
      "`sql` with a rule": { server: ours, call: callOf(OLDER, token, "query_tickets") },
      "Proxy on `node:http`": unguarded(await serve(["bench/peers/proxy.js", origin, "http"])),
      "Proxy on `fetch`": unguarded(await serve(["bench/peers/proxy.js", origin, "fetch"])),
      "`request`": { server: ours, call: callOf(OLDER, token, "fetch_tickets") },
    },
    ratios: [
      ["`sql` with a rule", "Toolbox"],
      ["`request`", "Proxy on `node:http`"],
      ["`request`", "Proxy on `fetch`"],
    ],
  });
  await api.stop();
}

async function compare<Name extends string>(title: string, { contenders, ratios }: Contest<Name>): Promise<void> {
  const [names, all] = [Object.keys(contenders), Object.values<Contender>(contenders)];
  const rounds = await inRounds(ROUNDS + 1, all, ({ server, call, expected }) =>
    load(server.url, call, SECONDS, { expected }),
  );
  await Promise.all([...new Set(all.map(({ server }) => server))].map(({ stop }) => stop()));
  // The first round warms each process up.
  const rate = (name: string): number =>
    median(rounds[names.indexOf(name)]?.slice(1).map(({ perSecond }) => perSecond) ?? []);
  printTable(
    `${title}, beside Toolbox ${TOOLBOX_VERSION}`,
    ["Call", "A second", "Beside", "A second", "Ratio"],
    ratios.map(([ours, theirs]) => [ours, rate(ours), theirs, rate(theirs), rate(ours) / rate(theirs)]),
  );
}

/** Lends a PostgreSQL that waits for the disk, as one in production does. */
export async function withPostgres(work: (newDatabase: () => Promise<string>) => Promise<void>): Promise<void> {
  const postgres = await startServer("postgres", { isDurable: true });
  await work(() => createDatabase(postgres.url)).finally(postgres.remove);
}

export const benchSqlite = (): Promise<void> => onStore();
export const benchPostgres = (): Promise<void> => withPostgres(onStore);
export const benchOutside = (): Promise<void> => withPostgres(async (newDatabase) => onOutside(await newDatabase()));
