import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { readEntries } from "../../runtime/access/audit/find-entries.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { served } from "../store/library.js";

test("a call that one database saves and the next refuses has failed, and says that a part stands", async () => {
  const folder = newFolder({
    "both.ts": `export default async (_, { records }) => {
      await records.pay.create({ amount: 5 });
      await records.line.create({ parent: 404 });
      return {};
    };`,
  });
  const [bank, shop] = ["bank", "shop"].map((name) => new Sqlite(join(folder, `${name}.db`)));
  bank.exec("create table pay (id integer primary key, amount integer not null)");
  shop.exec(`create table line (
    id integer primary key, parent integer not null references line (id) deferrable initially deferred)`);
  const running = await hostOf(
    await served(`specVersion: 1
server: { name: two, version: 1.0.0, http: {} }
sources:
  bank: { kind: sqlite, url: ${bank.name} }
  shop: { kind: sqlite, url: ${shop.name} }
records:
  pay: { source: bank, table: pay, fields: { id: integer, amount: integer } }
  line: { source: shop, table: line, fields: { id: integer, parent: integer } }
tools:
  both: { description: Write twice., handler: ${folder}/both.ts, needs: [create:pay, create:line], output: { note?: string } }
permissions: { roles: { all: { create: all } } }`),
  );
  expect(await running.call("both")).toMatch(/^unavailable: The database refused this change. What .* had done stands/);
  expect(bank.prepare("select amount from pay").pluck().all()).toEqual([5]);
  expect(await readEntries(running.host.store, 1)).toMatchObject([{ tool: "both", outcome: "failed" }]);
});
