import { expect, test } from "vitest";
import { server as crm } from "../../generated/crm/server.js";
import { recordOperations } from "../../runtime/actions/record-operations.js";
import { plainOperation } from "../../runtime/core/request.js";
import { accessOf } from "../../runtime/records/access.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { library, served } from "../store/library.js";
import { callAs, titlesOf } from "./calls.js";

const ADA = { account: "ada", role: "seller", claims: { team: "north" } };

export function recordsSuite(newDatabase: () => Promise<string | undefined>) {
  const newSite = async () => ({ data: newFolder(), database: await newDatabase() });

  test("of racing creates with one email address, one succeeds, and many are stored all or none", async () => {
    const site = await newSite();
    const first = await hostOf(crm, site);
    const second = site.database ? await hostOf(crm, { ...site, data: newFolder() }) : first;
    const contact = (name: string) => ({ name, email: `${name}@example.org` });
    const replies = await Promise.all(
      Array.from({ length: 12 }, (_, at) => callAs(at % 2 ? first : second, ADA, "create_contact", contact("same"))),
    );
    expect(replies.filter((reply) => reply.id)).toHaveLength(1);
    expect(new Set(replies.filter((reply) => !reply.id))).toEqual(
      new Set(["conflict: Another contact has the same email."]),
    );

    const imported = (...names: string[]) => callAs(first, ADA, "import_contacts", { items: names.map(contact) });
    expect(await imported("a", "b", "a")).toBe("conflict: items[2]: Another contact has the same email.");
    expect(await imported("a", "b c")).toMatch(/^invalid_arguments: items\[1\]\.email/);
    expect((await imported("a", "b")).ids).toHaveLength(2);
    expect((await callAs(first, ADA, "list_contacts")).items).toHaveLength(3);
  });

  test("a decimal keeps its digits, and sorts and compares as a number", async () => {
    const running = await hostOf(crm, await newSite());
    const amounts = ["0", "0.30000000000000000001", 9, "12.50", "100", "9007199254740992", "9007199254740993", 1e21];
    for (const amount of amounts.toReversed())
      await callAs(running, ADA, "create_deal", { title: `${amount}`, amount });
    expect(await titlesOf(running, ADA, "list_deals", { order: "amount" })).toEqual(amounts.map(String));
    const { items } = await callAs(running, ADA, "list_deals", {
      order: "-amount",
      minAmount: 12.5,
      stages: ["open", "won"],
    });
    expect(items.map(({ amount }) => amount)).toEqual([`1${"0".repeat(21)}`, ...amounts.slice(3, -1).toReversed()]);
    for (const amount of ["-0.00000000000000000001", "1,5", "1e3", "1".repeat(59)])
      expect(await callAs(running, ADA, "create_deal", { title: "t", amount })).toMatch(
        /^invalid_arguments: amount: must/,
      );

    const counting = (where: object) =>
      running.host.pipeline.request(
        running.host.callers.known(ADA, "test"),
        plainOperation("count", [], (call) =>
          recordOperations(crm.records[2], "read").count(accessOf(running.host.recordStore, call), where),
        ),
        {},
      );
    expect(await counting({ amount: { atLeast: "9", atMost: "100.0", notIn: ["12.5"] } })).toBe(2);
    expect(await counting({ owner: "$account" }), "a value is never an operand").toBe(0);
    for (const owner of [{ account: true }, new Date()])
      expect(await counting({ owner })).toMatchObject({ code: "internal" });
  });

  test("a delete restricts, clears and cascades, and changes nothing that its caller may not", async () => {
    const running = await hostOf(
      await served(`specVersion: 1
server: { name: tree, version: 1.0.0, http: {} }
records:
  node:
    softDelete: true
    fields:
      title: { type: string, summary: true, unique: true }
      author: { type: string, from: $account }
      parent?: { type: string, references: node, onDelete: cascade }
      links?: { type: "string[]", references: node, onDelete: clear, summary: true }
      pin?: { type: string, references: node, onDelete: restrict }
tools:
  add: { description: Add., create: node }
  list: { description: List., list: node, order: title }
  remove: { description: Remove., delete: node }
permissions:
  roles: { all: { read: all, create: all, update: all, delete: all }, deleter: { read: all, delete: all } }
  rules: { own: { on: [update:node, delete:node], rows: { author: $account } } }`),
      await newSite(),
    );
    const [ann, bo] = ["ann", "bo"].map((account) => ({ account, role: "all" }));
    const add = async (who, title: string, more = {}) => (await callAs(running, who, "add", { title, ...more })).id;
    const root = await add(ann, "root");
    const child = await add(ann, "child", { parent: root, pin: root });
    const [kept, leaf] = [await add(ann, "kept"), await add(ann, "leaf", { parent: child })];
    await add(ann, "linking", { links: [leaf, kept, root] });
    const remove = (who, id: string) => callAs(running, who, "remove", { id });

    for (const [obstacle, words] of [
      [{ pin: leaf }, "still refers"],
      [{ parent: leaf }, "may not change"],
      [{ links: [leaf] }, "may not change"],
    ] as const) {
      const id = await add(bo, "obstacle", obstacle);
      expect(await remove(ann, root)).toMatch(new RegExp(`^conflict: .*${words}`));
      await remove(bo, id);
    }
    expect(await remove({ ...ann, role: "deleter" }, root)).toMatch(/^conflict/);
    expect(await titlesOf(running, ann, "list")).toHaveLength(5);
    expect(await remove(ann, root)).toEqual({ id: root });
    expect((await callAs(running, ann, "list")).items).toMatchObject([
      { title: "kept" },
      { title: "linking", links: [kept] },
    ]);

    await add(bo, "root");
    await expect(running.host.extensionContext().records().restore("node", root)).rejects.toThrow("same title");
  });

  test("a migration renames an enum's values, makes a number a decimal, and refuses rows that are not unique", async () => {
    const site = await newSite();
    const first = await hostOf(
      await library("state: { enum: [todo, doing, done] }, price: number, code: string"),
      site,
    );
    const book = (state: string, price: number) => first.call("add", { title: state, state, price, code: "x" });
    const [todo, done] = [await book("todo", 0.1), await book("done", 12)];
    await first.stop();

    const fields = "state: { enum: [open, done], renamedValues: { todo: open, doing: open } }, price: decimal";
    await expect(hostOf(await library(`${fields}, code: { type: string, unique: true }`), site)).rejects.toThrow(
      "have the same code",
    );
    const second = await hostOf(await library(`${fields}, code: string`, { more: "unique: [[code, price]]," }), site);
    expect(await second.call("get", todo)).toMatchObject({ state: "open", price: "0.1" });
    expect(await second.call("get", done)).toMatchObject({ state: "done", price: "12" });
    const again = { title: "t", state: "open", price: "12.00", code: "x" };
    expect(await second.call("add", again)).toMatch(/^conflict/);
    expect(await second.call("add", again, "another")).toHaveProperty("id");
  });
}
