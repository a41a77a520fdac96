import { describe, expect, onTestFinished, test } from "vitest";
import { hostOf } from "../harness/host.js";
import { callAs } from "../rules/calls.js";
import { importSuite } from "../sources/import-suite.js";
import { querySuite } from "../sources/query-suite.js";
import { NORTH, openShop, recordsSuite } from "../sources/records-suite.js";
import { fillShop, SAMPLE, shopSpec } from "../sources/shop.js";
import { served } from "../store/library.js";
import { KINDS, newDatabase, SETUPS } from "./new-database.js";
import { createDatabase, startServer } from "./servers.js";

const placeOn = (setup) => async () => ({
  kind: setup.startsWith("mysql") ? "mysql" : "postgres",
  url: await newDatabase(setup),
});

describe.each(SETUPS)("on %s", (setup) => {
  describe("records", () => recordsSuite(placeOn(setup)));
  describe("queries", () => querySuite(placeOn(setup)));
});

describe.each(KINDS)("on %s", (kind) => {
  importSuite(placeOn(kind));

  test("a table in the store has the same types, keys and refusals", async () => {
    const place = await placeOn(kind)();
    await fillShop(place);
    const spec = shopSpec(place).replace(/^ +source: shop\n|^sources:\n.*\n/gm, "");
    const shop = await hostOf(await served(spec), { database: place.url, env: { SHOP_URL: "unused" } });
    const call = (tool: string, args: object) => callAs(shop, NORTH, tool, args);
    expect(await call("get_sample", { id: SAMPLE })).toMatchObject({
      big: "9007199254740993",
      seen: "2026-03-29T02:30:00.123456Z",
      flag: true,
    });
    const { id } = await call("add_order", { customerId: 1, total: "1.50", placedAt: "2026-05-01T02:00:00+02:00" });
    expect(await call("get_order", { id })).toMatchObject({
      total: "1.50",
      state: "open",
      placedAt: "2026-05-01T00:00:00.000Z",
    });
    expect(await call("set_order", { id, total: "-1" })).toMatch(/^invalid_arguments: total/);
    expect(await call("revenue", { since: "2026-02-01" })).toMatchObject({ items: [{ name: "Ada", total: "1.5" }] });
  });

  test("a source that is paused, stopped or restarted fails only its own tools, which come back", {
    timeout: 180_000,
  }, async () => {
    const server = await startServer(kind);
    onTestFinished(server.remove);
    const place = { kind, url: await createDatabase(server.url) };
    await fillShop(place);
    const withNotes = (spec: string) =>
      spec
        .replace("records:\n", "records:\n  note: { fields: { text: string } }\n")
        .replace("http: {}", "http: {}\n  timeout: 3s");
    const open = () => openShop(place, "  add_note: { description: Add., create: note }", withNotes);
    const running = await open();
    const outcomes = (shop = running) =>
      Promise.all(
        [
          ["get_order", { id: 1 }],
          ["revenue", {}],
          ["add_customer", { name: "New" }],
          ["add_note", { text: "a" }],
        ].map(async ([tool, args]) => {
          const reply = await callAs(shop, NORTH, tool, args);
          return typeof reply === "string" ? reply.split(":")[0] : "ok";
        }),
      );
    const [UP, AWAY] = [
      ["ok", "ok", "ok", "ok"],
      ["unavailable", "unavailable", "unavailable", "ok"],
    ];

    expect(await outcomes()).toEqual(UP);
    server.signalAll("SIGSTOP");
    expect(await outcomes().finally(() => server.signalAll("SIGCONT"))).toEqual(AWAY);
    expect(await outcomes()).toEqual(UP);

    await server.stop();
    const startedWithout = await open();
    expect([await outcomes(), await outcomes(startedWithout)]).toEqual([AWAY, AWAY]);
    await server.start();
    expect([await outcomes(), await outcomes(startedWithout)]).toEqual([UP, UP]);
  });
});
