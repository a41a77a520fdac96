import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Visitor } from "../console/browserless.js";
import { connectStdio, SDKS, type TestClient } from "../harness/clients.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { initialize, line, message, rawStdio, textOf, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const novara = ResidentServer.built("novara");
const FRONT_END = [join(ROOT, "dist/generated/novara/stdio.js"), "--data", novara.data];
const SAMPLES = {
  memo: { name: "Bank", type: "账户", keyInfo: "ada", fields: [{ label: "user", value: "ada", canCopy: true }] },
  todo: { title: "Trip", mainText: "Pack", subTexts: ["Socks"], iconKey: "bag" },
  note: { title: "Idea", content: "Write it down", iconKey: "bulb" },
  diary: { title: "Monday", content: "Rain", format: "html" },
  path: { name: "Photos", path: "/no/such/folder", note: "Old ones" },
};
const KINDS = Object.keys(SAMPLES) as (keyof typeof SAMPLES)[];
const CELLS = KINDS.flatMap((kind) => ["read", "create", "update", "delete"].map((verb) => `${verb}:${kind}`));

let host: Awaited<ReturnType<typeof novara.serve>>;
let raw: ReturnType<typeof rawStdio>;
let token: string;
let clientId: string;
let client: TestClient;

const create = async (kind: keyof typeof SAMPLES, values: object = {}): Promise<string> =>
  (await client.call(`create_${kind}`, { ...SAMPLES[kind], ...values })).id;
const read = async (type: string, id: string) => (await client.call("read_item", { type, id })).item;
const found = async (query: string) => (await client.call("search_items", { query })).items.map(({ id }) => id);
const exported = async () => {
  const file = join(newFolder(), "vault.json");
  await novara.ok(["export", file]);
  return JSON.parse(readFileSync(file, "utf8"));
};
const codeOf = async (name: string, args?: object) => {
  const result = await client.raw(name, args);
  return result.isError ? textOf({ result } as never)?.split(":")[0] : "ok";
};

describe("the way in", () => {
  test("initialize, ping and tools/list need neither token nor host", async () => {
    raw = rawStdio(FRONT_END);
    expect((await raw.ask(initialize("2024-11-05"))).result.serverInfo.name).toBe("novara-mcp");
    expect((await raw.ask(message(1, "ping"))).result).toEqual({});
    expect((await raw.ask(message(1, "tools/list"))).result.tools).toHaveLength(14);
    expect(textOf(await raw.ask(toolCall(1, "list_items")))).toMatch(/^unavailable: .*novara serve/);
  });

  test("it is off until it is enabled, and then takes only the newest token", async () => {
    host = await novara.serve();
    expect(textOf(await raw.ask(toolCall(1, "list_items")))).toMatch(/^disabled: .*novara enable/);
    const older = await novara.ok(["enable"]);
    token = await novara.ok(["enable"]);
    expect(token).toMatch(/^nv_[\w-]{43}$/);
    expect(textOf(await raw.ask(toolCall(1, "list_items")))).toMatch(/^unauthorized: /);

    const wrong = await connectStdio([...FRONT_END, "--token", older], "1.x", { NOVARA_MCP_TOKEN: token });
    expect(await wrong.refusal("list_items")).toMatch(/^unauthorized: /);
    expect(await wrong.refusal("list_items")).not.toContain(older);
    expect(await novara.json(["clients"])).toEqual([]);
    expect(await novara.json(["audit"])).toContainEqual(
      expect.objectContaining({ tool: "list_items", outcome: "refused", reason: expect.stringMatching(/^unauth/) }),
    );
  });

  test("a first call waits for approval, which gives read on all but memos", async () => {
    client = await connectStdio(FRONT_END, "1.x", { NOVARA_MCP_TOKEN: token });
    expect(await novara.json(["clients"])).toEqual([]);
    const first = client.call("list_items");
    clientId = await novara.approve();
    expect(await first).toEqual({ items: [], nextCursor: null });

    const [{ grants, ...approved }] = await novara.json(["clients"]);
    expect(approved).toMatchObject({ name: "test-client", status: "approved", path: expect.stringContaining("node") });
    expect(grants.sort()).toEqual(["read:diary", "read:note", "read:path", "read:todo"]);
    expect(await client.refusal("list_items", { type: "memo" })).toMatch(/^forbidden: .*read:memo/);
  });

  test("another program with the same clientInfo and the right token is a new, pending client", async () => {
    const folder = newFolder({
      "impostor.cjs": 'require("node:child_process").spawn("node", process.argv.slice(2), { stdio: "inherit" });',
    });
    const impostor = rawStdio([join(folder, "impostor.cjs"), ...FRONT_END, "--token", token]);
    await impostor.ask(initialize("2025-11-25", 1, "test-client"));
    await impostor.write(line(toolCall(2, "list_items")));
    await expect.poll(() => novara.json(["clients"]), { timeout: 30_000 }).toHaveLength(2);
    const pending = (await novara.json(["clients"])).find(({ id }) => id !== clientId);
    expect(pending).toMatchObject({ name: "test-client", status: "pending", grants: [] });
    expect(pending.path).toContain(join(folder, "impostor.cjs"));

    await novara.ok(["clients", "revoke", pending.id]);
    expect(textOf(await impostor.next())).toMatch(/^forbidden: /);
    expect(await codeOf("list_items")).toBe("ok");
    impostor.child.stdin.end();
    await impostor.ended;
  });

  test("a delete needs the switch, which is off at first, and the cell", async () => {
    await novara.ok(["clients", "grant", clientId, "create:note", "delete:note"]);
    const target = { type: "note", id: await create("note") };
    expect(await client.refusal("delete_item", target)).toMatch(/^forbidden: .*switch deletes/);
    await novara.ok(["switch", "deletes", "on"]);
    await novara.ok(["clients", "deny", clientId, "delete:note"]);
    expect(await client.refusal("delete_item", target)).toMatch(/^forbidden: .*delete:note/);
    expect(await read("note", target.id)).toMatchObject(SAMPLES.note);
  });

  test("each of the 20 cells allows its own verb on its own kind, and nothing else", async () => {
    await novara.ok(["clients", "grant", clientId, ...CELLS]);
    const ids = Object.fromEntries(await Promise.all(KINDS.map(async (kind) => [kind, await create(kind)])));
    const attempt = (cell: string) => {
      const [verb, type] = cell.split(":");
      if (verb === "create") return codeOf(`create_${type}`, SAMPLES[type]);
      if (verb === "update") return codeOf(`update_${type}`, { id: ids[type] });
      return codeOf(`${verb}_item`, { type, id: ids[type] });
    };
    for (const granted of CELLS) {
      await novara.ok(["clients", "deny", clientId, ...CELLS]);
      await novara.ok(["clients", "grant", clientId, granted]);
      const expected = CELLS.map((cell) => (cell === granted ? "ok" : "forbidden"));
      expect(await Promise.all(CELLS.map(attempt)), granted).toEqual(expected);
    }
    await novara.ok(["clients", "grant", clientId, ...CELLS]);
  });

  test("a list or a search shows nothing of a kind that the client cannot read", async () => {
    const [note, memo] = [await create("note", { title: "Mixed" }), await create("memo", { name: "Mixed" })];
    await novara.ok(["clients", "deny", clientId, "read:memo"]);
    const hits = await client.call("search_items", { query: "mixed", limit: 1 });
    expect(hits).toMatchObject({ items: [{ id: note }], nextCursor: null });
    expect(JSON.stringify(await client.call("list_items"))).not.toContain(memo);
    await novara.ok(["clients", "grant", clientId, "read:memo"]);
    expect(await found("mixed")).toEqual([memo, note]);
  });
});

test.each(SDKS)("SDK %s calls all 14 tools", async (sdk) => {
  const { call, refusal, tools } = await connectStdio([...FRONT_END, "--token", token], sdk);
  const called = new Set<string>();
  const use = (name: string, args: object) => called.add(name) && call(name, args);
  for (const type of KINDS) {
    const title = `${type} by ${sdk}`;
    const renamed = { ["name" in SAMPLES[type] ? "name" : "title"]: title };
    const { id } = await use(`create_${type}`, SAMPLES[type]);
    expect(await use(`update_${type}`, { id: id.toUpperCase(), ...renamed })).toEqual({ id });
    expect(await use("read_item", { type, id })).toMatchObject({ type, item: { ...SAMPLES[type], ...renamed } });
    const times = { createdAt: expect.any(String), updatedAt: expect.any(String) };
    expect((await use("list_items", { type, limit: 1 })).items).toEqual([
      { type, id, title, ...times, isPinned: false, isStarred: false },
    ]);
    expect((await use("search_items", { query: title })).items).toEqual([{ type, id, title, snippet: title }]);

    expect(await use("delete_item", { type, id })).toEqual({ id });
    expect(JSON.stringify(await call("list_items"))).not.toContain(id);
    expect((await call("search_items", { query: title })).items).toEqual([]);
    for (const name of ["read_item", "delete_item"]) expect(await refusal(name, { type, id })).toMatch(/^not_found/);
    expect(await refusal(`update_${type}`, { id, ...renamed })).toMatch(/^not_found/);
  }
  expect([...called].sort()).toEqual(tools.sort());
});

describe("rules", () => {
  test.each([
    ["memo", ["name"]],
    ["todo", ["title", "mainText"]],
    ["note", ["title", "content"]],
    ["diary", ["title", "content"]],
    ["path", ["name", "path"]],
  ] as const)("a %s's required text may not be blank", async (kind, names) => {
    const id = await create(kind);
    for (const name of names) {
      for (const blank of ["", " \t\n", "\u3000"]) {
        const refused = new RegExp(`^invalid_arguments: .*${name}`);
        expect(await client.refusal(`create_${kind}`, { ...SAMPLES[kind], [name]: blank })).toMatch(refused);
        expect(await client.refusal(`update_${kind}`, { id, [name]: blank })).toMatch(refused);
      }
    }
  });

  test.each([
    ["memo", { keyInfo: "Aardvark" }, "aardv"],
    ["memo", { fields: [{ label: "Badger", value: "x" }] }, "BADGER"],
    ["memo", { fields: [{ label: "x", value: "Camel" }] }, "amel"],
    ["todo", { mainText: "明天下午开会" }, "开会"],
    ["todo", { subTexts: ["x", "Dingo"] }, "dingo"],
    ["note", { content: "100% é_" }, "% É_"],
    ["diary", { content: "<b>Ferret</b>" }, "ferret"],
    ["path", { path: "C:\\Gecko" }, ":\\gecko"],
    ["path", { note: "鹭" }, "鹭"],
  ] as const)("search covers a %s's %j", async (kind, values, query) => {
    const id = await create(kind, values);
    expect(await found(query)).toEqual([id]);
  });

  test("a snippet is about 80 characters around the match", async () => {
    await create("note", { content: `${"before ".repeat(100)}Heron${" after".repeat(100)}` });
    const [{ snippet }] = (await client.call("search_items", { query: "heron" })).items;
    expect(snippet).toMatch(/^.{25,50}Heron.{25,50}$/);
  });

  test("a list has 100 to a page", async () => {
    await Promise.all(Array.from({ length: 101 }, () => create("path")));
    const first = await client.call("list_items");
    const second = await client.call("list_items", { cursor: first.nextCursor });
    expect(first.items).toHaveLength(100);
    expect(new Set([...first.items, ...second.items].map(({ id }) => id)).size).toBe(100 + second.items.length);
  });

  test("a diary is Markdown by default, which is stored as it came, and its format stays", async () => {
    const content = " # A <script>b()</script>\r\n";
    const id = await create("diary", { format: undefined, content });
    expect(await read("diary", id)).toMatchObject({ format: "markdown", content });
    expect(await client.refusal("update_diary", { id, format: "html" })).toMatch(/^invalid_arguments: .*format/);
  });

  test("HTML is cleaned on create and on update", async () => {
    const content = `<p class="a" onclick="x()">A</p><script>x()</script><a href="javascript:x()">B</a>
      <a href="//host">C</a><a href="/here">D</a><img src="data:image/svg+xml,E"><i style="color:red;top:0">F</i>`;
    const [created, updated] = [await create("diary", { content }), await create("diary")];
    await client.call("update_diary", { id: updated, content });
    for (const id of [created, updated]) {
      const cleaned = (await read("diary", id)).content;
      expect(cleaned).toMatch(/<p class="a">A<\/p>.*B.*C.*href="\/here".*color: ?red/s);
      expect(cleaned).not.toMatch(/x\(\)|script|\/\/host|svg|top/);
    }
  });

  test("a todo has a flag for each step, which only new steps reset", async () => {
    const id = await create("todo", { subTexts: ["a", "b"] });
    const flags = async () => (await read("todo", id)).checkedStates;
    expect(await flags()).toEqual([false, false, false]);
    expect((await read("todo", await create("todo", { subTexts: undefined }))).checkedStates).toEqual([false]);
    expect(await codeOf("update_todo", { id, checkedStates: [true, true, true] })).toBe("invalid_arguments");

    // Only the owner ticks, and an import is the owner's way without a browser.
    const vault = await exported();
    const todo = vault.items.find((item) => item.id === id);
    Object.assign(todo, { updatedAt: new Date(Date.now() + 1000).toISOString() });
    todo.fields.checkedStates = [true, false, true];
    await novara.ok(["import", join(newFolder({ ticked: JSON.stringify({ ...vault, items: [todo] }) }), "ticked")]);

    await client.call("update_todo", { id, title: "New", mainText: "New" });
    expect(await flags()).toEqual([true, false, true]);
    await client.call("update_todo", { id, subTexts: ["a", "b"] });
    expect(await flags()).toEqual([false, false, false]);
    await client.call("update_todo", { id, subTexts: [] });
    expect(await flags()).toEqual([false]);
  });

  test("a memo's group must exist, and only a change of group removes its star and pin", async () => {
    const [work, home] = [await novara.ok(["groups", "add", "Work"]), await novara.ok(["groups", "add", "Home"])];
    const id = await create("memo", { groupId: work });
    expect(await client.refusal("update_memo", { id, groupId: id })).toMatch(/^invalid_arguments: groupId/);
    expect(await client.refusal("create_memo", { ...SAMPLES.memo, groupId: id })).toMatch(
      /^invalid_arguments: groupId/,
    );

    const marksAfter = async (change: object) => {
      for (const mark of ["star", "pin"]) await novara.ok([mark, "memo", id]);
      await client.call("update_memo", { id, ...change });
      const [{ groupId, isStarred, isPinned }] = (await client.call("list_items", { type: "memo", limit: 1 })).items;
      return [groupId, isStarred, isPinned];
    };
    expect(await marksAfter({ name: "Renamed" })).toEqual([work, true, true]);
    expect(await marksAfter({ groupId: work.toUpperCase() })).toEqual([work, true, true]);
    expect(await marksAfter({ groupId: home })).toEqual([home, false, false]);
    expect(await marksAfter({ groupId: "" })).toEqual([undefined, false, false]);
    expect(await marksAfter({ groupId: "" })).toEqual([undefined, true, true]);
  });
});

describe("secrets", () => {
  const SECRET_LABELS =
    `密码,邮箱密码,CVV,API Key,卡号,证件号,password,passwd,apikey,api_key,密钥,secret,token,key,totp,\
Access Token,支付密码,ＰＡＳＳＷＯＲＤ,pass\u200bword,sshKey`.split(",");

  test("a value is masked by its label, and keyInfo by the memo's type", async () => {
    const fields = [...SECRET_LABELS, "keyboard", "user"].map((label) => ({ label, value: "Ibis" }));
    const { fields: shown } = await read("memo", await create("memo", { fields }));
    expect(shown.map(({ value }) => value)).toEqual([...SECRET_LABELS.map(() => "****"), "Ibis", "Ibis"]);
    for (const type of ["银行卡", "证件", "网站"]) {
      const { keyInfo } = await read("memo", await create("memo", { type, keyInfo: "6222" }));
      expect(keyInfo).toBe(type === "网站" ? "6222" : "****");
    }
  });

  test("other words for a secret are masked and not found, and so is a credential under any label or type", async () => {
    const key = "sk-kestrel0123456789";
    const hidden = ["PIN", "Seed phrase", "wifipassword", "contraseña", "助记词"].map((label) => [label, "Kestrel"]);
    const open = [
      ["Spinach", "Lemur"],
      ["API URL", "https://api.example.org/v1/some-long-path"],
    ];
    const fieldsOf = (pairs: string[][]) => pairs.map(([label, value]) => ({ label, value }));
    const fields = fieldsOf([...hidden, ["note", `Use ${key}`], ...open]);
    const id = await create("memo", { type: "网站", keyInfo: key, fields });
    const shown = await read("memo", id);
    expect(shown.keyInfo).toBe("****");
    expect(shown.fields).toEqual(fieldsOf([...[...hidden, ["note"]].map(([label]) => [label, "****"]), ...open]));
    expect([await found("kestrel"), await found("lemur")]).toEqual([[], [id]]);

    await client.call("update_memo", { id, type: "API Key", keyInfo: "****", fields: shown.fields });
    expect(await stored(id)).toMatchObject({ type: "API Key", keyInfo: key, fields });
  });

  test("a card's new type is refused whether or not its key info has a credential's shape", async () => {
    const refusalFor = async (keyInfo: string) =>
      client.refusal("update_memo", { id: await create("memo", { type: "银行卡", keyInfo }), type: "网站" });
    expect(await refusalFor("sk-0123456789abcdef")).toBe(await refusalFor("6222"));
  });

  test("the owner's form can drop one of two passwords and change a card's type, and Reveal shows a credential", async () => {
    const id = await create("memo", memoWith(["6222", "first", "second", "third"]));
    const owner = await Visitor.owner(novara, host.address);
    const path = `/records/memo/${id}`;
    expect((await owner.open(`${path}/edit`)).text).toContain("second");
    const fields = [
      { label: "password", value: "second" },
      { label: "note", value: "sk-0123456789abcdef" },
    ];
    const rows = fields.flatMap((field, at) =>
      Object.entries(field).map(([name, text]) => [`fields.${at}.${name}`, text]),
    );
    const form = { name: "Bank", type: "网站", keyInfo: "6222", ...Object.fromEntries(rows) };
    const page = await owner.submit(`${path}/edit`, form);
    expect(await stored(id)).toMatchObject({ type: "网站", keyInfo: "6222", fields });
    expect(page.text).not.toContain("sk-0123");
    const reveal = { path: "fields.1.value", _version: (await read("memo", id)).updatedAt };
    expect((await owner.post(`${path}/secret`, reveal)).html).toBe("sk-0123456789abcdef");
  });

  const memoWith = ([keyInfo, first, second, third]: readonly string[]) => ({
    type: "银行卡",
    keyInfo,
    fields: [
      { label: "password", value: first },
      { label: "user", value: "ada" },
      { label: "password", value: second },
      { label: "Access Token", value: third },
    ],
  });
  const STORED = ["qzxj-card", "qzxj-first", "qzxj-second", "qzxj-third"];
  const stored = async (id: string) => (await exported()).items.find((item) => item.id === id).fields;

  test("reading a memo and writing it all back changes nothing", async () => {
    const id = await create("memo", memoWith(STORED));
    const before = await read("memo", id);
    await sleep(5);
    const { name, type, keyInfo, fields } = before;
    await client.call("update_memo", { id, name, type, keyInfo, fields });
    expect(await read("memo", id)).toEqual(before);
    expect(await stored(id)).toMatchObject(memoWith(STORED));
  });

  test("masks keep their own values when a field between them is removed", async () => {
    const id = await create("memo", memoWith(STORED));
    const fields = ["password", "password", "Access Token"].map((label) => ({ label, value: "****" }));
    await client.call("update_memo", { id, type: "证件", fields });
    const values = (await stored(id)).fields.map(({ value }) => value);
    expect(values).toEqual(["qzxj-first", "qzxj-second", "qzxj-third"]);
  });

  test.each([
    ["a relabelled field", { fields: [{ label: "note", value: "****" }] }],
    ["a third duplicate", { fields: [0, 1, 2].map(() => ({ label: "password", value: "****" })) }],
    ["a new type", { type: "网站" }],
    ["a new type with the mask", { type: "网站", keyInfo: "****" }],
  ])("%s is refused", async (_, change) => {
    const id = await create("memo", memoWith(STORED));
    expect(await client.refusal("update_memo", { id, ...change })).toMatch(/^invalid_arguments: /);
  });

  test("a right guess moves updatedAt as a wrong one does", async () => {
    const id = await create("memo", memoWith(STORED));
    const before = await read("memo", id);
    await sleep(5);
    await client.call("update_memo", { id, ...memoWith(STORED) });
    expect((await read("memo", id)).updatedAt > before.updatedAt).toBe(true);
  });

  test("a value that becomes secret leaves the search", async () => {
    const id = await create("memo", { type: "网站", keyInfo: "Jackal" });
    expect(await found("jackal")).toEqual([id]);
    await client.call("update_memo", { id, type: "证件" });
    expect(await found("jackal")).toEqual([]);
  });

  test("two memos that differ only in their secrets give the same replies to any calls, right guesses included", async () => {
    const value = fc.constantFrom("****", "****", "****", "**** ", "＊＊＊＊", "", ...STORED);
    const label = fc.constantFrom("password", "password", "Password", "password ", "Access Token", "user", "pass word");
    const change = fc.record(
      {
        type: fc.constantFrom("银行卡", "证件", "网站"),
        keyInfo: fc.oneof(value, fc.constant(null)),
        fields: fc.array(fc.record({ label, value, canCopy: fc.boolean() }), { maxLength: 4 }),
      },
      { requiredKeys: [] },
    );
    const query = fc.constantFrom("q", "zx", "qzxj", "qzxj-card", "-first", "password", "ada", "*", "%");
    const outcomes = new Set<unknown>();

    const transcript = async (secrets: string[], steps: [object, string][]) => {
      const id = await create("memo", memoWith(secrets));
      const seen: unknown[] = [];
      for (const [change, query] of steps) {
        const updated = await client.raw("update_memo", { id, ...change });
        outcomes.add(Boolean(updated.isError));
        const { items } = await client.call("search_items", { type: "memo", query, limit: 1 });
        const { createdAt: _, updatedAt: __, ...item } = await read("memo", id);
        seen.push(updated, item, items);
      }
      await client.call("delete_item", { type: "memo", id });
      return JSON.stringify(seen).replaceAll(id, "ID");
    };
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(change, query), { minLength: 1, maxLength: 4 }), async (steps) => {
        expect(await transcript(STORED, steps)).toBe(await transcript(["w", "ww", "ww", "w".repeat(90)], steps));
      }),
      { seed: 1, numRuns: 50 },
    );
    expect(outcomes).toEqual(new Set([true, false]));
  });

  test("no secret is found by a search, echoed in an error, or written to either log", async () => {
    for (const query of ["qzxj", "zx", "qzxj-card"]) expect(await found(query)).toEqual([]);
    const fields = [{ label: "password", value: "qzxj-sent", canCopy: "qzxj-sent" }, { value: ["qzxj-sent"] }];
    for (const args of [
      { fields },
      { fields: '[{"label":"password","value":"qzxj-sent"' },
      { keyInfo: { a: "qzxj" } },
    ]) {
      expect(await client.refusal("create_memo", { ...SAMPLES.memo, ...args })).not.toContain("qzxj");
    }
    expect((await novara.ok(["audit", "--json"])) + host.output.stderr).not.toContain("qzxj");
  });
});

describe("the audit log", () => {
  const entries = () => novara.json(["audit"]);
  const newest = async () => (await entries()).sort((a, b) => a.time.localeCompare(b.time)).at(-1);

  test("names the process, the time, the tool, the target and the outcome", async () => {
    await sleep(5);
    await create("note", { title: "Audited" });
    const entry = await newest();
    expect(entry).toMatchObject({ tool: "create_note", target: expect.stringContaining("Audited"), outcome: "ok" });
    expect(entry.caller).toContain(clientId);
    expect(new Date(entry.time).toISOString()).toBe(entry.time);
  });

  test("caps its fields, and masks what is shaped like a credential", async () => {
    const tail = "Zq7".repeat(12);
    const prefixes = ["sk-", "AIza", "gsk_", "xai-", "ghp_", "Bearer ", "key=", "token=", "secret=", "password="];
    const titles = [...prefixes.map((prefix) => prefix + tail), `https://ada:${tail}@example.org`, "long ".repeat(99)];
    for (const title of titles) await create("note", { title });
    await client.refusal("create_note", Object.fromEntries(titles.map((title) => [title, 1])));
    await expect(client.raw("t".repeat(999))).rejects.toThrow();

    const all = await entries();
    expect(JSON.stringify(all)).not.toContain("Zq7");
    const longest = (name: string) => Math.max(...all.map((entry) => [...entry[name]].length));
    expect([longest("tool"), longest("target"), longest("reason")]).toEqual([60, 60, 300]);
  });
});

describe("the way out", () => {
  test("no file holds the token, and no log shows it", async () => {
    const files = readdirSync(novara.data, { recursive: true, encoding: "utf8" }).map((name) =>
      join(novara.data, name),
    );
    for (const file of files.filter((file) => statSync(file).isFile())) {
      expect(readFileSync(file).includes(token), file).toBe(false);
    }
    expect(host.output.stdout + host.output.stderr).not.toContain(token);
  });

  test("a revocation, and then turning it off, each hold on the open connection", async () => {
    await novara.ok(["clients", "revoke", clientId]);
    expect(await codeOf("list_items")).toBe("forbidden");
    await novara.ok(["disable"]);
    expect(await codeOf("list_items")).toBe("disabled");
  });
});
