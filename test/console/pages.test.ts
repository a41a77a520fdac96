import { beforeAll, describe, expect, it } from "vitest";
import { ResidentServer } from "../harness/resident-server.js";
import { Visitor } from "./browserless.js";

const server = ResidentServer.built("helpdesk");
let address: string;
let owner: Visitor;
let viewer: Visitor;
let agent: Visitor;
let supervisor: Visitor;

const TICKET = { subject: "Printer", body: "It smokes.", status: "open", priority: "2", customerPhone: "555-0199" };
const versionOf = (html: string) => /name="_version" value="([^"]+)"/.exec(html)?.[1] ?? "";

beforeAll(async () => {
  ({ address } = await server.serve());
  owner = await Visitor.owner(server, address);
  viewer = await owner.addAccount("vi", "viewer");
  agent = await owner.addAccount("ag", "agent");
  supervisor = await owner.addAccount("su", "supervisor");
});

describe("the way in", () => {
  it("takes a link once, and not for a preview", async () => {
    const link = (await server.ok(["console"])).slice(address.length);
    const stranger = new Visitor(address, { cookie: `helpdesk_session=${link.split("=")[1]}` });
    expect((await stranger.open("/audit")).path).toBe("/sign-in?next=%2Faudit");
    await new Visitor(address).send("HEAD", link);
    const tries = await Promise.all([1, 2, 3].map(() => new Visitor(address).open(link)));
    expect(tries.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  });

  it("is not opened by an empty password when the vault has none", async () => {
    expect((await new Visitor(address).post("/sign-in", { password: "" })).status).toBe(401);
  });

  it("leads on only to its own pages", async () => {
    const form = { login: "vi", password: "correct horse battery" };
    const goneTo = async (next: string) =>
      (await new Visitor(address).post("/sign-in", { ...form, next })).headers.location;
    expect(await Promise.all(["/tokens", "//other.test", "/\\other.test", "https://other.test"].map(goneTo))).toEqual([
      "/tokens",
      "/",
      "/",
      "/",
    ]);
  });

  it("sends a strict policy, and lets nothing be cached", async () => {
    const { headers } = await owner.open("/access");
    expect(headers["content-security-policy"]).toMatch(/default-src 'none';script-src 'self';.*frame-ancestors 'none'/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|https?:/);
    expect(headers["cache-control"]).toBe("no-store");
  });

  it.each<[string, Record<string, string>, Record<string, string>]>([
    ["no CSRF token", { _csrf: "" }, {}],
    ["another origin", {}, { origin: "https://other.test" }],
    ["another port", {}, { origin: "http://127.0.0.1:1" }],
    ["a sandboxed page", {}, { origin: "null" }],
    ["a rebound name", {}, { host: "other.test", origin: "http://other.test" }],
    ["a browser that says same-site", {}, { "sec-fetch-site": "same-site" }],
  ])("refuses a form with %s", async (_, form, headers) => {
    expect((await owner.post("/access", form, headers)).status).toBe(403);
    expect((await owner.open("/access")).text).toContain("Access is off");
  });

  it("shows nothing to a rebound name", async () => {
    expect((await owner.open("/audit", { host: "other.test" })).status).toBe(403);
  });

  it("keeps the owner's pages from an account", async () => {
    for (const path of ["/access", "/access/waiting", "/accounts", "/security"]) {
      expect((await supervisor.open(path)).status, path).toBe(403);
    }
    const actions = [
      "/access",
      "/access/disable",
      "/access/clients/x/approve",
      "/access/clients/x/cells",
      "/switches/deletes",
      ...["role", "disable", "enable", "remove"].map((deed) => `/accounts/vi/${deed}`),
    ];
    for (const path of [...actions, "/accounts", "/security", "/security/idle", "/security/lock"]) {
      expect((await supervisor.post(path)).status, path).toBe(403);
    }
  });

  it("speaks the browser's language until another is chosen", async () => {
    const visitor = new Visitor(address, { "accept-language": "zh-CN,zh;q=0.9,en;q=0.8" });
    expect((await visitor.open("/")).text).toMatch(/lang="zh-CN".*登录/s);
    expect((await visitor.submit("/language", { language: "en" })).text).toMatch(/<html lang="en".*Sign in/s);
  });
});

describe("an account's records", () => {
  it("are its own, with the cells of its role", async () => {
    const { path, text } = await agent.submit("/records/ticket/new", {
      ...TICKET,
      "tags.7": "b",
      "tags.x": "",
      "tags.2": "a",
    });
    expect(text).toMatch(/Printer.*>b<.*>a</s);
    expect((await agent.open("/records/ticket?q=SMOKE")).text).toContain(path);
    expect((await supervisor.open(path)).status).toBe(404);
    expect((await owner.open("/records/ticket")).text).not.toContain(path);
    expect((await viewer.open("/records/ticket")).status).toBe(403);
    expect((await viewer.post("/records/article/new", { title: "x", content: "y" })).status).toBe(403);
    expect((await agent.post(`${path}/delete`)).status).toBe(403);
    expect((await agent.open("/bin")).status).toBe(403);
  });

  it("change only in the fields that a tool lets change", async () => {
    const { path } = await agent.submit("/records/ticket/new", TICKET);
    expect((await agent.open(`${path}/edit`)).html).not.toContain('name="subject"');
    const { text } = await agent.submit(`${path}/edit`, { subject: "Renamed", status: "closed", priority: "2" });
    expect(text).toMatch(/<h1>Printer<.*closed/s);
  });

  it("hold a secret in no page, and reveal it only to a role that may see it", async () => {
    for (const [visitor, revealed] of [
      [agent, "****"],
      [supervisor, "555-0199"],
    ] as const) {
      const { path, text, html } = await visitor.submit("/records/ticket/new", TICKET);
      expect(text + (await visitor.open("/records/ticket")).text).not.toContain("555-0199");
      const updatedAt = versionOf((await visitor.open(`${path}/edit`)).html);
      expect((await visitor.post(`${path}/secret`, { path: "customerPhone", _version: updatedAt })).html).toBe(
        revealed,
      );
      expect(html.includes("data-reveal")).toBe(visitor === supervisor);
    }
  });

  it("show a refused form again with what was typed", async () => {
    const { status, text } = await agent.submit("/records/ticket/new", { ...TICKET, priority: "9" });
    expect([status, text]).toEqual([422, expect.stringMatching(/It smokes\..*Enter 4 or less\./s)]);
  });

  it("are not overwritten unseen by a form from before a change", async () => {
    const { path } = await agent.submit("/records/ticket/new", TICKET);
    const _version = versionOf((await agent.open(`${path}/edit`)).html);
    await agent.submit(`${path}/edit`, { _version, status: "waiting", priority: "2" });
    expect((await agent.submit(`${path}/edit`, { _version, status: "open", priority: "1" })).status).toBe(409);
    expect((await agent.open(path)).text).toContain("waiting");
  });

  it("are deleted only while the switch is on, and come back from the account's own bin", async () => {
    const { path } = await supervisor.submit("/records/ticket/new", { ...TICKET, subject: "Binned" });
    expect((await supervisor.post(`${path}/delete`)).text).toContain("The switch “deletes” is off.");
    await owner.submit("/switches/deletes", { on: "on" });
    await supervisor.submit(`${path}/delete`);
    const restore = `${path.replace("/records", "/bin")}/restore`;
    expect((await supervisor.open("/bin")).text).toContain("Binned");
    expect((await owner.post(restore)).status).toBe(404);
    await supervisor.submit(restore);
    expect((await supervisor.open(path)).status).toBe(200);
  });

  it("are audited, and an account sees only its own entries", async () => {
    await supervisor.submit("/records/ticket/new", { ...TICKET, subject: "Audited" });
    await supervisor.open("/records/ticket/none");
    const shows = async (visitor: Visitor, query = "") =>
      (await visitor.open(`/audit${query}`)).text.includes("Audited");
    expect([await shows(supervisor), await shows(owner), await shows(agent)]).toEqual([true, true, false]);
    expect(await shows(agent, "?caller=su+(console)")).toBe(false);
    expect(await shows(owner, "?caller=su+(console)&outcome=ok&hours=1")).toBe(true);
    expect(await shows(owner, "?outcome=refused")).toBe(false);
  });
});

it("pages through the audit log without a gap or a repeat", async () => {
  const reader = await owner.addAccount("pager", "viewer");
  // Signing in has opened this list once already.
  await Promise.all(Array.from({ length: 59 }, () => reader.open("/records/article")));
  const first = await reader.open("/audit");
  const second = await reader.open(/href="(\/audit\?before=[^"]+)"/.exec(first.text)?.[1] ?? "");
  expect([first, second].map(({ text }) => text.match(/<code>console\.list/g)?.length)).toEqual([50, 10]);
  const back = await reader.open(/href="(\/audit\?after=[^"]+)"/.exec(second.text)?.[1] ?? "");
  const rows = ({ text }: { text: string }) => /<tbody>.*<\/tbody>/s.exec(text)?.[0];
  expect(rows(back)).toBe(rows(first));
  expect([first, second, back].map(({ text }) => text.match(/Newer|Older/g))).toEqual([
    ["Older"],
    ["Newer"],
    ["Older"],
  ]);
});

it("makes no token that is wider than its account", async () => {
  expect((await agent.post("/tokens", { name: "x", days: "30", role: "supervisor" })).status).toBe(403);
  const { text } = await agent.submit("/tokens", { name: "x", days: "30", role: "viewer", account: "su" });
  const token = /id="new-token"[^>]*>([^<]+)/.exec(text)?.[1] ?? "";
  expect(text).toContain(`"url": "${address}/mcp"`);
  expect(await (await server.connect(`${address}/mcp`, token)).refusal("list_tickets")).toMatch(/^forbidden/);
  expect((await supervisor.open("/tokens")).text).toContain("No tokens yet");
});
