import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { toolwright } from "../harness/processes.js";
import { served } from "../store/library.js";
import { allPages } from "./records-suite.js";
import { ask, fillShop, type Place, SAMPLE, salesOf } from "./shop.js";

/** The URL of a user who can only select. */
async function readerOf(place: Place) {
  if (place.kind === "sqlite") return place.url;
  const url = new URL(place.url);
  const [database, user] = [url.pathname.slice(1), `r${url.pathname.slice(1)}`];
  const grants =
    place.kind === "postgres"
      ? [`grant usage on schema sales to ${user}`, `grant select on all tables in schema public, sales to ${user}`]
      : [database, `${database}_sales`].map((name) => `grant select on ${name}.* to ${user}`);
  for (const statement of [`create user ${user}`, ...grants]) await ask(place, statement);
  return Object.assign(url, { username: user }).href;
}

export function importSuite(newPlace: () => Promise<Place>) {
  test("an imported database passes the suite, and serves every row to a user who can only read", {
    timeout: 180_000,
  }, async () => {
    const [place, out] = [await newPlace(), join(newFolder(), "shop")];
    await fillShop(place);
    const [url, sales] = [await readerOf(place), salesOf(place)];
    const tables =
      place.kind === "mysql" ? ["--table", `${new URL(url).pathname.slice(1)}.*`, "--table", `${sales}*`] : [];
    const imported = await toolwright(["import", "--database", url, ...tables, "--name", "shop", "--out", out]);
    expect(imported.stdout.split("\n").slice(1, -1), imported.stderr).toEqual([
      expect.stringMatching(/^not carried over: samples\.picture: no field can hold its type/),
      "not carried over: tenant_sizes: it has no key, so it gets a list and no get",
      "customers.password_hash looks like a credential, so it is secret.",
    ]);

    const scratch = place.kind === "mysql" ? ["--source", `shop=${(await newPlace()).url}`] : [];
    const tested = await toolwright(["test", out, "--runs", "1", ...scratch]);
    expect(tested.status, tested.stdout + tested.stderr).toBe(0);

    const { call } = await hostOf(await served(readFileSync(join(out, "spec.yaml"), "utf8")), {
      env: { SHOP_URL: url },
    });
    const names = {
      customers: "customers",
      orders: `${sales}orders`,
      order_lines: '"Order Lines"',
      samples: "samples",
      tenant_sizes: "tenant_sizes",
    };
    for (const [record, table] of Object.entries(names))
      expect(await allPages(call, `list_${record}`, { limit: 2 })).toHaveLength(
        (await ask(place, `select * from ${table}`)).length,
      );
    expect(await call("get_customers", { id: 1 })).toEqual({
      id: 1,
      tenant_id: "north",
      name: "Ada",
      email: "ada@example.org",
      password_hash: "****",
    });
    expect(await call("list_orders", { customer_id: 2 })).toMatchObject({
      items: [{ id: 3, total: "999.99", placed_at: "2026-03-01T00:00:00.000Z", courier: null }],
    });
    expect(await call("get_order_lines", { order_id: 1, select: "b" })).toEqual({
      order_id: 1,
      select: "b",
      unit_count: 3,
    });
    expect(await call("get_samples", { id: SAMPLE })).toMatchObject({
      ...{
        big: "9007199254740993",
        exact: "12345678901234567890.12345678901234567891",
        price: "1234.56",
        ratio: 0.1,
        flag: true,
      },
      ...{
        seen: "2026-03-29T02:30:00.123456Z",
        day: "2026-01-01",
        clock: "23:59:58Z",
        tags: ["a b", "c,d"],
        code: "ab",
      },
      details: { deep: [true, null] },
    });
  });
}
