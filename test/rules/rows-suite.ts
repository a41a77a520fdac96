import { expect, test } from "vitest";
import { server as crm } from "../../generated/crm/server.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { served } from "../store/library.js";
import { callAs, type Running, titlesOf } from "./calls.js";

const member = (account: string, role: string, team?: unknown) => ({ account, role, claims: { team } });

export function rowsSuite(newDatabase: () => Promise<string | undefined>) {
  const newSite = async () => ({ data: newFolder(), database: await newDatabase() });

  test("a deal exists for its team, and a private one for its owner and the manager", async () => {
    const running = await hostOf(crm, await newSite());
    const [north, alike] = [`${"n".repeat(70)}1`, `${"n".repeat(70)}2`];
    const [ada, bo, cy] = [
      member("ada", "seller", north),
      member("bo", "seller", north),
      member("cy", "seller", alike),
    ];
    const ids = {};
    for (const who of [ada, bo, cy]) {
      for (const isPrivate of [false, true]) {
        const title = `${who.account} ${isPrivate ? "private" : "open"} deal`;
        running.clock.aheadMs += 1000;
        ids[title] = (await callAs(running, who, "create_deal", { title, amount: 1, private: isPrivate })).id;
      }
    }
    const all = Object.keys(ids).reverse();
    for (const [who, expected] of [
      [ada, ["bo open deal", "ada private deal", "ada open deal"]],
      [member("max", "manager", north), all.slice(2)],
      [member("root", "admin"), all],
      [member("ada", "seller"), []],
      [member("ada", "seller", [north]), []],
    ] as const) {
      expect(await titlesOf(running, who, "list_deals")).toEqual(expected);
      expect(await titlesOf(running, who, "search", { query: "deal" })).toEqual(expected);
    }

    const on = (tool: string, title: string, args = {}) => callAs(running, ada, tool, { id: ids[title], ...args });
    for (const tool of ["get_deal", "update_deal", "delete_deal"]) {
      for (const title of ["bo private deal", "cy open deal"]) expect(await on(tool, title)).toMatch(/^not_found/);
    }
    expect(await on("update_deal", "bo open deal", { private: true })).toMatch(/^forbidden: .*private-deals/);
    expect(await on("delete_deal", "bo open deal")).toMatch(/^forbidden: .*own-deletions/);
    expect(await on("set_discount", "bo open deal", { discount: 11 })).toMatch(/^forbidden: .*discount.*A manager/);
    expect(await on("set_discount", "bo open deal", { discount: 10 })).toHaveProperty("id");
    expect(await on("get_deal", "bo open deal")).toMatchObject({
      discount: 10,
      private: false,
      owner: "bo",
      team: north,
    });
    expect(await callAs(running, ada, "create_deal", { title: "t", amount: 1, team: alike })).toMatch(
      /^invalid_arguments/,
    );
    expect(await callAs(running, member("di", "seller"), "create_deal", { title: "t", amount: 1 })).toMatch(
      /^forbidden: .*team/,
    );
  });

  test("an owned record becomes a field from the account with a rule, and each account keeps its rows", async () => {
    const notes = (record: string, fields: string, rules: string) =>
      served(`specVersion: 1
server: { name: notes, version: 1.0.0, http: {} }
records:
  note: { ${record} softDelete: true, fields: { title: { type: string, summary: true, searchable: true }, ${fields} } }
tools:
  add: { description: Add., create: note }
  list: { description: List., list: note, order: title }
  find: { description: Find., search: note }
  remove: { description: Remove., delete: note }
permissions: { roles: { all: { read: all, create: all, delete: all } }, ${rules} }`);
    const site = await newSite();
    const people = ["ann", "Ann", "Zoë"].map((account) => ({ account, role: "all" }));
    const seen = (running: Running) =>
      Promise.all(
        people.map(async (who) => [
          await titlesOf(running, who, "list"),
          await titlesOf(running, who, "find", { query: "of" }),
        ]),
      );
    const before = await hostOf(await notes("owned: true,", "", ""), site);
    for (const who of people) {
      for (const number of [1, 2, 3, 4]) {
        const { id } = await callAs(before, who, "add", { title: `${number} of ${who.account}` });
        if (number === 4) await callAs(before, who, "remove", { id });
      }
    }
    const expected = await seen(before);
    expect(expected[1][0]).toEqual(["1 of Ann", "2 of Ann", "3 of Ann"]);
    await before.stop();

    const rule = "rules: { own-notes: { on: [note], rows: { author: $account } } }";
    const after = await hostOf(await notes("", "author: { type: string, from: $account }", rule), site);
    expect(await seen(after)).toEqual(expected);
    const binned = await after.host.extensionContext().records().bin(["note"]);
    expect(binned.map(({ title, fields }) => `${title}, by ${fields.author}`).sort()).toEqual(
      people.map(({ account }) => `4 of ${account}, by ${account}`).sort(),
    );
  });
}
