import { expect, it } from "vitest";
import { Visitor } from "../console/browserless.js";
import { ChineseReader, englishIn } from "../console/chinese-reader.js";
import { initialize, rawStdio, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";
import { item, rss, startSite } from "../raindrop/site.js";

// Whatever these tests store is in Chinese or in digits, so that any English on a page is the console's own.

const NO_ID = "00000000-0000-4000-8000-000000000000";
const HEADERS = { "accept-language": "zh-CN", accept: "text/html" };

async function open(name: string, flags: string[] = []) {
  const server = ResidentServer.built(name);
  const { address, url } = await server.serve(flags);
  const owner = new Visitor(address, HEADERS);
  await owner.open((await server.ok(["console"])).slice(address.length));
  const account = async (login: string, role?: string) => {
    await server.ok(["account", "add", login, "--password-stdin", ...(role ? ["--role", role] : [])], {
      input: PASSWORD,
    });
    const token = await server.ok(["token", "create", "--account", login, "--name", "笔记本", "--days", "30"]);
    const visitor = new Visitor(address, HEADERS);
    await visitor.submit("/sign-in", { login, password: PASSWORD });
    return { visitor, client: await server.connect(url, token) };
  };
  return { server, address, url, owner, account, reader: new ChineseReader() };
}

/** What no link leads to. */
async function goAstray(reader: ChineseReader, visitor: Visitor, record: string) {
  const stranger = new Visitor(visitor.address, HEADERS);
  for (const page of [
    await stranger.open("/"),
    await stranger.open("/sign-in?code=1"),
    await stranger.open("/", { host: "other.test" }),
    await stranger.submit("/sign-in", { password: "错".repeat(100_000) }),
    await visitor.open("/1"),
    await visitor.open("/%"),
    await visitor.open("/access"),
    await visitor.open(`/records/${record}/${NO_ID}`),
    await visitor.open(`/records/${record}?cursor=1`),
    await visitor.post("/sign-out", {}, { origin: "https://other.test" }),
    await visitor.post("/sign-out", {}, { "sec-fetch-site": "cross-site" }),
    await visitor.post("/sign-out", { _csrf: "1" }),
  ])
    reader.read(page);
}

async function lockOut(reader: ChineseReader, address: string, form: Record<string, string>) {
  for (let tries = 0; tries < 12 && !reader.statuses.has(429); tries++)
    reader.read(await new Visitor(address, HEADERS).submit("/sign-in", { ...form, password: "错错错错错错错错" }));
}

function expectChinese(reader: ChineseReader, shapes: string[]) {
  expect(Object.fromEntries(reader.english)).toEqual({});
  expect([...reader.statuses]).toEqual(expect.arrayContaining([200, 401, 403, 404, 413, 429]));
  expect([...reader.shapes]).toEqual(expect.arrayContaining(["/audit", ...shapes]));
}

it("finds English wherever a person meets it", () => {
  const html = `<title>Tokens</title><input placeholder="Name"><a aria-label="read:note" data-confirm="Delete it?">删除</a>
    <template><p>有 Saved.</p></template><code lang="en">It broke.</code><code>serve</code><p>AI 访问 list_items</p>`;
  expect(englishIn(html)).toEqual(["Tokens", "Name", "read:note", "Delete it?", "有 Saved.", "It broke."]);
});

it("finds none in Helpdesk, which has only its spec's labels", async () => {
  const { server, address, url, owner, account, reader } = await open("helpdesk");
  await reader.crawl(owner);
  const [viewer, supervisor] = [await account("1", "viewer"), await account("2", "supervisor")];
  const ticket = { subject: "打印机", body: "冒烟", tags: ["急"], customerPhone: "555" };
  const { id } = await supervisor.client.call("create_ticket", ticket);
  await supervisor.client.call("create_article", { title: "指南", content: "<p>重启</p>" });
  await supervisor.client.raw("delete_ticket", { id });
  await supervisor.client.raw("get_ticket", { id: NO_ID });
  await supervisor.client.raw("list_tickets", { cursor: "1" });
  await supervisor.client.raw("create_ticket", { subject: "", status: "错", priority: 9, tags: [{}], 错: 1 });
  await viewer.client.raw("create_ticket", ticket);
  await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: "{}" });
  const audit = reader.read(await owner.open("/audit")).text;
  for (const reason of [
    "需要“创建工单”权限。",
    "总开关“允许删除”已关闭。",
    "“优先级”不能大于 4。",
    "处理中、待回复、已关闭",
  ])
    expect.soft(audit.includes(reason), reason).toBe(true);

  await server.ok(["switch", "deletes", "on"]);
  await supervisor.client.call("delete_ticket", await supervisor.client.call("create_ticket", ticket));
  for (const visitor of [viewer.visitor, supervisor.visitor, owner]) await reader.misuse(visitor);
  await goAstray(reader, supervisor.visitor, "ticket");
  await lockOut(reader, address, { login: "1" });
  await reader.crawl(owner);
  expectChinese(reader, ["/records/ticket/ID/edit", "/records/article/new", "/bin", "/tokens", "/accounts"]);
});

it("finds none in Novara", async () => {
  const { server, address, owner, reader } = await open("novara");
  await reader.crawl(owner);
  const connect = (token: string) => {
    const client = rawStdio(server.words("stdio", "--token", token));
    const greeted = client.ask(initialize("2025-11-25", "hello", "助手"));
    return async (tool: string, args: object = {}) => {
      await greeted;
      return client.ask(toolCall(1, tool, args));
    };
  };
  const wrong = connect("1");
  await wrong("list_items");
  const call = connect(await server.ok(["enable"]));
  await wrong("list_items");
  const waiting = call("list_items");
  await expect.poll(async () => reader.read(await owner.open("/access")).text, { timeout: 30_000 }).toContain("助手");
  const id = await server.approve();
  await waiting;
  await call("create_note", { title: "便签", content: "内容" });
  await server.ok([
    "clients",
    "grant",
    id,
    ...["memo", "todo", "note", "diary", "path"].map((kind) => `create:${kind}`),
  ]);
  await call("create_memo", { name: "邮箱", type: "账户", fields: [{ label: " ", value: "1" }] });
  await call("create_memo", { name: "邮箱", type: "账户", keyInfo: "1", fields: [{ label: "密码", value: "1" }] });
  await call("create_todo", { title: "买菜", mainText: "去市场", subTexts: ["面包"] });
  await call("create_note", { title: "便签", content: "内容" });
  await call("create_diary", { title: "今天", content: "# 晴" });
  await call("create_path", { name: "照片", path: "/照片" });
  await owner.submit("/records/group/new", { name: "家" });

  await reader.misuse(owner);
  await call("list_items");
  await reader.crawl(owner);
  await goAstray(reader, owner, "memo");
  await owner.submit("/security", { password: PASSWORD, again: PASSWORD });
  await reader.crawl(owner);
  await owner.submit("/security/lock");
  await lockOut(reader, address, {});
  expectChinese(reader, ["/records/memo/ID/edit", "/records/todo/ID", "/records/diary/ID", "/bin", "/security"]);
});

it("finds none in Raindrop", async () => {
  const { address, owner, account, reader } = await open("raindrop", ["--allow-private-feeds"]);
  const offer = (path: string) => `<link rel="alternate" type="application/rss+xml" href="${path}" title="新闻">`;
  const site = await startSite({
    1: rss("新闻", item("1", "<title>标题</title><description>&lt;p&gt;正文&lt;/p&gt;</description>")),
    2: `<html>${offer("/1") + offer("/3")}</html>`,
    3: "",
    4: (_, response) => response.writeHead(503).end(),
    5: (_, response) => response.writeHead(302, { location: "/5" }).end(),
  });
  const { visitor, client } = await account("1");
  await reader.crawl(visitor);
  for (const path of "123456") reader.read(await visitor.submit("/feeds", { address: site.url(path) }));
  expect(reader.read(await visitor.submit("/feeds", { address: site.url("6") })).text).toContain("状态码 404");
  await client.raw("get_entry", { entryId: NO_ID });
  await client.raw("list_entries", { state: "错" });

  await reader.crawl(visitor);
  for (const each of [visitor, owner]) await reader.misuse(each);
  await goAstray(reader, visitor, "entry");
  await lockOut(reader, address, { login: "1" });
  await reader.crawl(owner);
  // The audit log gives an argument and its choices as a client must spell them.
  expect(reader.english.delete('输入有误 · “state”只能是以下之一："all", "unread", "starred"。')).toBe(true);
  expectChinese(reader, ["/entries/ID", "/feeds/ID", "/tokens", "/accounts"]);
});
