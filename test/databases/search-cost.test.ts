import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { server as raindrop } from "../../generated/raindrop/server.js";
import type { ExtensionDatabase } from "../../runtime/definition/extension.js";
import { hostOf } from "../harness/host.js";
import { library } from "../store/library.js";
import { KINDS, newDatabase } from "./new-database.js";
import { query } from "./servers.js";
import { extended, statements } from "./upgrading.js";

const ROWS = 10_000;
const DIGITS = `(${Array.from({ length: 10 }, (_, digit) => `select ${digit} as d`).join(" union all ")})`;
const PLACES = Array.from({ length: Math.log10(ROWS) }, (_, place) => place);
const NUMBERS = `(select ${PLACES.map((at) => `p${at}.d * ${10 ** at}`).join(" + ")} as n
  from ${PLACES.map((at) => `${DIGITS} p${at}`).join(", ")}) numbers`;
const [ID, TIME] = ["concat('', n)", "concat('2026-', n + 1000000)"];

const numbered = async () =>
  extended(await library("id: integer, createdAt?: string", { table: "books" }), {
    migrations: [
      statements("books", "create table books (id bigint primary key, title text)"),
      { name: "time", up: (db, { key }) => db.schema.alterTable("books").addColumn("createdAt", key).execute() },
    ],
    indexed: ["book"],
  });

const CASES = [
  {
    record: "ticket",
    server: async () => helpdesk,
    order: "-createdAt",
    tables: { record_ticket: { id: ID, createdAt: TIME, updatedAt: TIME, _owner: "'ann'", subject: "'s'" } },
  },
  {
    record: "entry",
    server: async () => raindrop,
    order: "-publishedAt",
    tables: {
      entries: {
        id: ID,
        feedId: "'f'",
        identity: ID,
        digest: ID,
        publishedAt: TIME,
        title: "'t'",
        summary: "''",
        content: "''",
      },
      marks: { account: "'ann'", entryId: ID, feedId: "'f'", publishedAt: TIME, isRead: "0", isStarred: "0" },
    },
  },
  { record: "book", server: numbered, order: "id", tables: { books: { id: "n", title: "'t'" } } },
];

describe.each(KINDS)("%s", (kind) => {
  const quoted = (name: string) => (kind === "mysql" ? `\`${name}\`` : `"${name}"`);
  /** The rows and index entries that this connection has read. */
  async function rowsRead(db: ExtensionDatabase) {
    const counters =
      kind === "mysql"
        ? sql<{ Value: string }>`show session status like 'Handler_read%'`
        : sql<{ Value: string }>`select pg_stat_get_xact_tuples_returned(oid) as "Value" from pg_class
            where relnamespace = 'public'::regnamespace`;
    return (await counters.execute(db)).rows.reduce((sum, { Value }) => sum + Number(Value), 0);
  }

  test.each(CASES)(
    "without an index, a search for no $record reads each table once",
    async ({ record, server, order, tables }) => {
      const database = await newDatabase(kind);
      const { host } = await hostOf(await server(), { database });
      if (kind === "postgres") await query(database, "drop extension pg_trgm cascade");
      const filled = Object.entries({
        ...tables,
        [`tw_text_${record}`]: { id: ID, text: "concat('the printer ', n)" },
      });
      for (const [table, columns] of filled) {
        const noStatistics = kind === "mysql" ? "stats_auto_recalc = 0" : "set (autovacuum_enabled = false)";
        await query(database, `alter table ${table} ${noStatistics}`);
        const names = Object.keys(columns).map(quoted);
        await query(database, `insert into ${table} (${names}) select ${Object.values(columns)} from ${NUMBERS}`);
      }
      const search = (text: string) =>
        host.extensionContext().write(async ({ db, records }) => {
          const before = await rowsRead(db);
          const { items } = await records<Record<string, object>>("ann").list([record], {
            query: text,
            order,
          } as object);
          return { found: items.length, read: (await rowsRead(db)) - before };
        });

      for (const statistics of ["missing", "fresh"]) {
        const { found, read } = await search("scanner");
        expect(found).toBe(0);
        expect(read, statistics).toBeGreaterThanOrEqual(ROWS);
        expect(read, statistics).toBeLessThan(ROWS * filled.length * 1.1);
        for (const [table] of filled) await query(database, `analyze ${kind === "mysql" ? "table" : ""} ${table}`);
      }
      expect(await search(`printer ${ROWS - 1}`)).toMatchObject({ found: 1 });
      // A page that fills early, with a query or without, ends the reading.
      for (const text of ["printer", ""]) expect((await search(text)).read).toBeLessThan(ROWS / 10);
    },
  );

  if (kind !== "postgres") return;
  test("a start adds the index that pg_trgm allows, and a search for few rows then reads few", async () => {
    const database = await newDatabase(kind);
    await (await hostOf(helpdesk, { database })).stop();
    await query(
      database,
      `drop extension pg_trgm cascade;
      insert into record_ticket (id, "createdAt", "updatedAt", _owner, subject) select ${ID}, ${TIME}, ${TIME}, 'ann', 's' from ${NUMBERS};
      insert into tw_text_ticket (id, text) select ${ID}, case n when 7 then 'a 100% scan_ner' when 8 then 'a 1000 scanxner' else concat('the printer ', n) end from ${NUMBERS}`,
    );
    const { host } = await hostOf(helpdesk, { database });
    await query(database, "analyze");
    const search = (text: string) =>
      host.extensionContext().write(async ({ db, records }) => {
        const before = await rowsRead(db);
        const { items } = await records<Record<string, object>>("ann").list(["ticket"], { query: text });
        return [items.map(({ id }) => id), (await rowsRead(db)) - before < ROWS / 10];
      });
    for (const text of ["100%", "scan_ner", "a scan_"]) expect(await search(text), text).toEqual([["7"], true]);
    expect(await search("copier")).toEqual([[], true]);
    expect((await search("printer"))[0]).toHaveLength(100);
  });
});
