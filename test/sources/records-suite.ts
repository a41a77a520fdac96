import fc from "fast-check";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { listenHttp } from "../../runtime/host/listen-http.js";
import { Visitor } from "../console/browserless.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { PASSWORD } from "../harness/server.js";
import { callAs, type Running } from "../rules/calls.js";
import { served } from "../store/library.js";
import { ask, fillShop, type Place, SAMPLE, salesOf, shopSpec } from "./shop.js";

// Neither UTC nor a whole hour from it.
process.env.TZ = "Asia/Kathmandu";

export const NORTH = { account: "ann", role: "clerk", claims: { tenant: "north" } };

export async function openShop(place: Place, tools = "", change = (spec: string) => spec) {
  return hostOf(await served(change(shopSpec(place, tools))), { env: { SHOP_URL: place.url } });
}

export async function allPages(call, tool: string, args: object) {
  const items = [];
  for (let cursor: string | undefined; cursor !== null; ) {
    const page = await call(tool, { ...args, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

export function recordsSuite(newPlace: () => Promise<Place>) {
  let place: Place;
  let running: Running;
  const call = (tool: string, args = {}, who = NORTH) => callAs(running, who, tool, args);
  const count = async (table: string) => Number((await ask(place, `select count(*) as n from ${table}`))[0].n);
  beforeAll(async () => {
    place = await newPlace();
    await fillShop(place);
    running = await openShop(place);
  });

  const VALUES = {
    ...{ big: "9007199254740993", exact: "12345678901234567890.12345678901234567891", price: "1234.56", ratio: 0.1 },
    ...{
      seen: "2026-03-29T02:30:00.123456Z",
      day: "2026-01-01",
      clock: "23:59:58Z",
      tags: ["a b", "c,d"],
      code: "ab",
      flag: true,
    },
  };

  test("every type comes with all its digits, and in UTC", async () => {
    expect(new Date(0).getTimezoneOffset()).not.toBe(0);
    const details = { n: "12345678901234567890", deep: [true, null] };
    expect(await call("get_sample", { id: SAMPLE })).toEqual({ id: SAMPLE, ...VALUES, details });
    expect(await call("get_sample", { id: "no uuid" })).toMatch(/^not_found/);
    expect(await call("get_order", { id: 2 ** 40 })).toMatch(/^not_found/);
  });

  test("every type is written as it is read, and an update leaves the other columns alone", async () => {
    const [id, tags] = [SAMPLE.replace(/e$/, "f"), ['"\\', "NULL", "{}"]];
    const sent = { ...VALUES, id, tags, details: { a: [1] }, seen: "2026-03-29T08:15:00.123456+05:45" };
    expect(await call("add_sample", sent)).toEqual({ id });
    expect(await call("set_sample", { id, flag: false })).toEqual({ id });
    expect(await call("get_sample", { id })).toEqual({ ...sent, seen: VALUES.seen, flag: false });
  });

  test("an integer past 2^53 is an error, and is never rounded", async () => {
    const narrow = await openShop(place, "", (spec) => spec.replace("big?: string", "big?: integer"));
    expect(await callAs(narrow, NORTH, "get_sample", { id: SAMPLE })).toMatch(/^internal: .* big /);
    await narrow.stop();
  });

  test("a rule holds exactly, whatever the column's collation", async () => {
    const found = async (tenant: string) =>
      (await call("find_customers", { query: "y" }, { ...NORTH, claims: { tenant } })).items;
    expect(await found("NORTH")).toMatchObject([{ id: 3, title: "Cy" }]);
    for (const tenant of ["north", "NORTH ", "😀"]) expect(await found(tenant)).toEqual([]);
    expect(await call("get_order", { id: 3 })).toMatch(/^not_found/);
    expect(await call("set_order", { id: 3, total: "1" })).toMatch(/^not_found/);
    expect(await call("add_order", { customerId: 2, total: "1" })).toMatch(/^invalid_arguments: customerId/);
  });

  test("create leaves the key and the defaults to the table, and is audited", async () => {
    const { id } = await call("add_order", { customerId: 1, total: "5.25" });
    expect(await call("get_order", { id })).toEqual({
      id,
      tenant: "north",
      customerId: 1,
      total: "5.25",
      state: "open",
    });
    const entries = await running.host.store.reader
      .selectFrom("tw_audit_writes")
      .selectAll()
      .where("tool", "=", "add_order")
      .execute();
    expect(entries.at(-1)).toMatchObject({ outcome: "ok", target: String(id) });
    await ask(place, `delete from ${salesOf(place)}orders where id = ${id}`);
  });

  test.each([
    ["add_customer", { name: "Twin", email: "ADA@example.org" }, /^conflict: Another customer has the same email\.$/],
    ["add_customer", { id: 2, name: "Twin" }, /^conflict: There is already a customer/],
    ["add_order", { customerId: 1, total: "-1" }, /^invalid_arguments: total: is refused by the database\.$/],
    ["set_order", { id: 1, courier: 77 }, /^invalid_arguments: courier: must refer to a row that exists\.$/],
    ["set_order", { id: 1, clear: ["state"] }, /^invalid_arguments: state: is required\.$/],
    ["drop_customer", { id: 1 }, /^conflict: Other rows still refer to this customer\./],
    [
      "add_orders",
      { items: ["1", "-1"].map((total) => ({ customerId: 1, total })) },
      /^invalid_arguments: items\[1\]\.total/,
    ],
  ])("%s %j is refused with its field, and changes nothing", async (tool, args, refusal) => {
    expect(await call(tool, args)).toMatch(refusal);
    expect([await count("customers"), await count(`${salesOf(place)}orders`)]).toEqual([3, 3]);
  });

  test("what the database would cut or round is refused", async ({ skip }) => {
    if (place.kind === "sqlite") skip("SQLite keeps any value in any column.");
    expect(await call("add_customer", { name: "x".repeat(21) })).toMatch(
      /^invalid_arguments: name: must have at most 20/,
    );
    expect(await call("set_order", { id: 1, total: "1.005" })).toMatch(
      /^invalid_arguments: total: must have at most 8 digits/,
    );
    expect(await call("set_order", { id: 1, state: "gone" })).toMatch(
      /^invalid_arguments: state: must be one of "open"/,
    );
  });

  test("each field of a composite key is an argument, and names may need quoting", async () => {
    const key = { order: 2, item: "b" };
    expect(await call("add_line", key)).toEqual(key);
    expect(await call("get_line", key)).toEqual({ ...key, count: 1 });
    expect(await call("set_line", { ...key, count: 9 })).toEqual(key);
    const lines = await allPages(call, "list_lines", { limit: 1 });
    expect(lines.map(({ order, item, count }) => `${order}${item}${count}`)).toEqual(["1a2", "1b3", "2a4", "2b9"]);
    expect(await call("drop_line", key)).toEqual(key);
    expect(await count('"Order Lines"')).toBe(3);
  });

  test("a view without a key is paged by offset", async () => {
    const sizes = await ask(place, "select * from tenant_sizes order by tenant_id");
    const expected = sizes.map(({ tenant_id, customers }) => ({ tenant: tenant_id, customers: Number(customers) }));
    expect(await allPages(call, "list_sizes", { limit: 1 })).toEqual(expected);
  });

  test("paging returns each row once and in order, with ties, NULLs and microseconds", async () => {
    const [orders, who] = [`${salesOf(place)}orders`, { ...NORTH, claims: { tenant: "west" } }];
    const row = fc.record({
      micros: fc.option(fc.constantFrom(0, 1, 2, 999, 1000, 1001, 999_999)),
      cents: fc.constantFrom(0, 5, 900, 1000),
    });
    const rows = fc.array(row, { minLength: 1, maxLength: 14, size: "max" });
    const holds = fc.asyncProperty(
      rows,
      fc.integer({ min: 1, max: 4 }),
      fc.constantFrom(undefined, "placedAt", "total", "-total"),
      async (made, limit, order) => {
        const zone = place.kind === "postgres" ? "+00" : "";
        const time = (micros: number | null) =>
          micros === null ? null : `'2026-03-29 02:30:00.${String(micros).padStart(6, "0")}${zone}'`;
        const values = made.map(
          ({ micros, cents }, at) => `(${1000 + at}, 'west', 1, ${cents / 100}, ${time(micros)})`,
        );
        await ask(place, `insert into ${orders} (id, tenant_id, customer_id, total, placed_at) values ${values}`);
        const got = await allPages((tool, args) => call(tool, args, who), "list_orders", { limit, order });
        await ask(place, `delete from ${orders} where id >= 1000`);

        const sign = order?.startsWith("-") === false ? 1 : -1;
        const sorted = made
          .map(({ micros, cents }, at) => ({ id: 1000 + at, by: order?.endsWith("total") ? cents : micros }))
          .sort(
            (a, b) =>
              Number(a.by === null) - Number(b.by === null) || sign * (Number(a.by) - Number(b.by) || a.id - b.id),
          );
        expect(got.map(({ id }) => id)).toEqual(sorted.map(({ id }) => id));
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 25 });
  });

  test("a filter compares times by what they mean, and takes a bound that the column cannot hold", async () => {
    const ids = async (args: object) => (await call("list_orders", args)).items.map(({ id }) => id);
    expect(await ids({ since: "2026-01-01T15:44:00+05:45" })).toEqual([1]);
    expect(await ids({ since: "2026-01-01T15:46:00+05:45" })).toEqual([]);
    expect(await ids({ since: "0000-01-01T00:00:00Z" })).toEqual([1]);
    expect(await ids({ customer: 2 ** 40 })).toEqual([]);
  });

  test("the console shows, changes and refuses the rows of a source", async () => {
    const web = await listenHttp(running.host, { port: 0, hostname: "127.0.0.1" });
    onTestFinished(web.close);
    await running.host.accounts.add("ann", PASSWORD, "clerk", { claims: NORTH.claims });
    const ann = new Visitor(web.address);
    await ann.post("/sign-in", { login: "ann", password: PASSWORD });
    const line = `/records/line/${encodeURIComponent('[1,"b"]')}`;
    expect((await ann.open("/records/line")).text).toContain(line);
    expect((await ann.open("/records/size")).text).toContain("south");
    expect((await ann.open("/records/order/3")).status).toBe(404);
    await ann.submit(`${line}/edit`, { count: "5" });
    expect(await call("get_line", { order: 1, item: "b" })).toHaveProperty("count", 5);
    await ann.submit("/records/order/2/edit", { customerId: "1", total: "0.35", state: "open" });
    expect(await call("get_order", { id: 2 })).toMatchObject({ customerId: 1, total: "0.35" });
  });

  test("a handler's writes are one transaction, which goes on after a refusal that it catches", async () => {
    const folder = newFolder({
      "two.ts": `export default async ({ fails }, { records }) => {
        await records.line.create({ order: 2, item: "x" });
        const twice = await records.customer.create({ name: "Twin", email: "ada@example.org" }).catch(({ code }) => code);
        await records.line.update({ order: 2, item: "x" }, { count: 8 });
        if (fails) throw new Error("No.");
        return { twice, ...(await records.line.read({ order: 2, item: "x" })) };
      };`,
    });
    const shop = await openShop(
      place,
      `  two: { description: Write., handler: ${folder}/two.ts, input: { fails: boolean },
      needs: [create:line, update:line, read:line, create:customer], output: { twice: string, count: integer } }`,
    );
    expect(await callAs(shop, NORTH, "two", { fails: true })).toMatch(/^internal: .*nothing was changed/);
    expect(await count('"Order Lines"')).toBe(3);
    expect(await callAs(shop, NORTH, "two", { fails: false })).toEqual({ twice: "conflict", count: 8 });
    await shop.stop();
  });

  test("a list of several records gives each row once, though their keys and times differ", async () => {
    const withTimes = (spec: string) =>
      spec
        .replace("      state?: string", "      createdAt?: { type: string, format: date-time, column: placed_at }")
        .replace(/ +placedAt\?.*\n/, "")
        .replaceAll("placedAt", "createdAt")
        .replace("records:\n", "records:\n  note: { fields: { title: string } }\n")
        .replace(/(order:\n[\s\S]*?)id: integer/, "$1id: string")
        .replace("order: { type: integer", "order: { type: string");
    const shop = await openShop(
      place,
      "  add_note: { description: Add., create: note }\n  all: { description: List., list: [order, note] }",
      withTimes,
    );
    const own = (tool: string, args: object) => callAs(shop, NORTH, tool, args);
    for (const title of ["a", "b"]) await own("add_note", { title });
    expect((await allPages(own, "all", { limit: 1 })).map(({ title }) => title)).toEqual(["b", "a", "1", "2"]);
    await shop.stop();
  });

  test("the start names every table, column and type that does not fit", async () => {
    const wrong = (spec: string) =>
      spec
        .replace("table: samples", "table: simples")
        .replace("column: placed_at", "column: placed")
        .replace("email?: string", "email?: boolean");
    const { message } = await openShop(place, "", wrong).catch((error) => error);
    expect(message.split("\n")).toEqual([
      "shop cannot start.",
      expect.stringMatching(
        /^The record customer: the field email is boolean, which does not fit the column email of .*customers, of type/,
      ),
      expect.stringMatching(/^The record order: .*orders has no column placed;/),
      expect.stringMatching(/^The record sample: there is no table or view simples/),
    ]);
  });

  test("a wrong URL is named for what it is, and never repeated", async () => {
    const url = place.kind === "sqlite" ? `${place.url}.gone` : place.url.replace(/\/\/\w+@/, "//nobody:hunter2@");
    const server = await served(shopSpec(place));
    for (const [SHOP_URL, cause] of [
      [url, /no such file|refused the user name/],
      ["redis://u:hunter2@127.0.0.1/0", /it takes/],
    ] as const) {
      const { message } = await hostOf(server, { env: { SHOP_URL } }).catch((error) => error);
      expect(message).toMatch(cause);
      expect(message).not.toContain("hunter2");
    }
  });
}
