import { beforeAll, expect, test, vi } from "vitest";
import { callAs, type Running } from "../rules/calls.js";
import { NORTH, openShop } from "./records-suite.js";
import { ask, fillShop, type Place, SAMPLE } from "./shop.js";

const DIGITS = `(${Array.from({ length: 10 }, (_, digit) => `select ${digit} as n`).join(" union all ")})`;
const powerOfTen = (power: number) => Array.from({ length: power }, (_, at) => `${DIGITS} d${at}`).join(", ");

const tool = (name: string, sql: string, more: string) =>
  `  ${name}: { description: Ask., sql: ${JSON.stringify(sql)}, ${more} }\n`;
const BARE = "source: shop, needs: []";

const TOOLS = [
  tool(
    "named",
    "select id from {customer} where name = :name or name in (:others)",
    'input: { name?: string, others?: "string[]" }, output: { id: integer }',
  ),
  tool(
    "others",
    "select id from {order} where id not in (:ids) order by id limit :most",
    'input: { ids: "integer[]", most: integer }, output: { id: integer }',
  ),
  tool(
    "me",
    "select :account as account, :claims.tenant as tenant",
    `${BARE}, one: true, output: { account: string, tenant: string }`,
  ),
  tool(
    "one_sample",
    "select * from {sample} where id = :id",
    'one: true, input: { id: string }, output: { big: string, price: decimal, day: { type: string, format: date }, tags: "string[]", code: string, flag: boolean }',
  ),
  tool("million", `select d0.n + d5.n as n from ${powerOfTen(6)}`, `${BARE}, maxRows: 7, output: { n: integer }`),
  tool(
    "slow",
    `select sum(d0.n + d10.n) as endless from ${powerOfTen(11)}`,
    `${BARE}, timeout: 2s, output: { endless: integer }`,
  ),
].join("");

const WRITING_FUNCTION = {
  postgres: "create function wipe() returns integer language sql as 'delete from samples returning 1'",
  mysql:
    "create function wipe() returns integer deterministic modifies sql data begin delete from samples; return 1; end",
};
const RUNNING = {
  postgres:
    "select pid from pg_stat_activity where datname = current_database() and state = 'active' and query like '%endless%' and pid <> pg_backend_pid()",
  mysql:
    "select id from information_schema.processlist where db = database() and info like '%endless%' and id <> connection_id()",
};

export function querySuite(newPlace: () => Promise<Place>) {
  let place: Place;
  let running: Running;
  const call = (name: string, args = {}, who: object = NORTH) => callAs(running, who, name, args);
  beforeAll(async () => {
    place = await newPlace();
    await fillShop(place);
    running = await openShop(place, TOOLS);
  });

  test("{record} is the caller's rows alone", async () => {
    const revenue = async (tenant?: string, args = {}) =>
      (await call("revenue", args, { ...NORTH, claims: { tenant } })).items.map(({ name, total }) => [
        name,
        Number(total),
      ]);
    expect(await revenue("north")).toEqual([["Ada", 10.4]]);
    expect(await revenue("north", { since: "2026-01-01" })).toEqual([["Ada", 10.25]]);
    expect(await revenue("south")).toEqual([["Bob", 999.99]]);
    expect(await revenue(undefined)).toEqual([]);
  });

  test("values come from the arguments and the caller, and a list may be empty", async () => {
    expect(await call("me")).toEqual({ account: "ann", tenant: "north" });
    expect(await call("me", {}, { ...NORTH, claims: {} })).toMatch(/^forbidden: .*tenant/);
    expect(await call("others", { ids: [], most: 5 })).toEqual({ items: [{ id: 1 }, { id: 2 }], truncated: false });
    expect(await call("others", { ids: [1, 7], most: 5 })).toMatchObject({ items: [{ id: 2 }] });
    expect(await call("named", { others: ["Bob", "Ada"] })).toMatchObject({ items: [{ id: 1 }] });
    expect(await call("named", { others: [] })).toMatchObject({ items: [] });
  });

  test("one row keeps its types, and none is not_found", async () => {
    const row = {
      big: "9007199254740993",
      price: "1234.56",
      day: "2026-01-01",
      tags: ["a b", "c,d"],
      code: "ab",
      flag: true,
    };
    expect(await call("one_sample", { id: SAMPLE })).toEqual(row);
    expect(await call("one_sample", { id: SAMPLE.replace("a", "b") })).toMatch(/^not_found/);
  });

  test("no argument changes a statement's text", async () => {
    const { read } = running.host.recordStore.sources.get("shop").pools;
    const link = await read.take(() => {});
    const sent = vi.spyOn(link, "query");
    read.giveBack(link, true);
    const hostile = ["' or 1 = 1 --", "\\' or 1 = 1 #", '"; drop table samples; --', "$1 ? :name {order}"];
    for (const [at, name] of hostile.entries())
      expect(await call("named", { name, others: hostile.slice(0, at) })).toEqual({ items: [], truncated: false });
    await call("named", {});
    expect(sent).toHaveBeenCalledTimes(5);
    expect(new Set(sent.mock.calls.map(([text]) => text)).size).toBe(1);

    // The database itself stops at one row past the most.
    expect(await call("million")).toMatchObject({ items: { length: 7 }, truncated: true });
    expect(sent.mock.settledResults.at(-1).value.rows).toHaveLength(8);
  });

  test("a query cannot write, through a function or a CTE", async () => {
    const cte = tool(
      "wipe",
      "with gone as (delete from samples returning 1 as n) select n from gone",
      `${BARE}, output: { n: integer }`,
    );
    await expect(openShop(place, cte)).rejects.toThrow(/spec\.yaml:\d+: the query of wipe is refused/);
    if (place.kind !== "sqlite") {
      await ask(place, WRITING_FUNCTION[place.kind]);
      const asked = await openShop(place, tool("wipe", "select wipe() as n", `${BARE}, output: { n: integer }`)).then(
        (shop) => callAs(shop, NORTH, "wipe").finally(shop.stop),
        String,
      );
      expect(asked).toMatch(/refused a write|READ ONLY transaction/);
    }
    expect(await ask(place, "select id from samples")).toHaveLength(1);
  });

  test("the start reports a mistake with its line, and a secret is no column", async () => {
    const leak = tool("leak", "select password from {customer}", "output: { password: string }");
    await expect(openShop(place, leak)).rejects.toThrow(/\nspec\.yaml:\d\d: the query of leak is refused: .*password/);
  });

  test("a slow query stalls nobody, and is stopped in the database at its time limit", async () => {
    let reply: string | undefined;
    const slow = call("slow").then((text) => {
      reply = text;
    });
    if (place.kind !== "sqlite") await expect.poll(() => ask(place, RUNNING[place.kind])).toHaveLength(1);
    expect(await call("me")).toHaveProperty("account");
    expect(reply).toBeUndefined();
    await slow;
    expect(reply).toMatch(/^unavailable: .*time limit/);
    if (place.kind !== "sqlite")
      await expect.poll(() => ask(place, RUNNING[place.kind]), { timeout: 10_000 }).toEqual([]);
    // A reader that still ran would keep this from the file.
    else await ask(place, "vacuum");
  });
}
