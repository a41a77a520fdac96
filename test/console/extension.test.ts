import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const manual = readFileSync(join(ROOT, "docs/console.md"), "utf8");
const example = (language: string) => new RegExp(`\`\`\`${language}\n(.+?)\`\`\``, "s").exec(manual)?.[1] ?? "";

const folder = newFolder({
  "spec.yaml": `
specVersion: 1
server: { name: desk, version: 1.0.0, http: {}, extension: ./extension.ts }
records:
  ticket:
    owned: true
    fields:
      title: { type: string, searchable: true }
      status: { enum: [waiting, closed], default: waiting }
      internal: { type: string, default: staff-only, searchable: true }
  refund:
    fields: { amount: integer }
tools:
  open_ticket: { description: Open., create: ticket, fields: [title] }
  get_ticket: { description: Read., read: ticket, fields: [title, status] }
  ask_refund: { description: Ask., handler: ./refund.ts, needs: ["create:refund", "read:refund"] }
permissions:
  roles: { customer: { read: all, create: all } }
  defaultRole: customer
  switches: { intake: { guards: create, default: true } }
`,
  "refund.ts": "export default () => [];",
  "example.ts": example("ts"),
  "views/waiting.hbs": example("hbs"),
  "extension.ts": `
    import example from "./example.js";
    const echo = { path: "/echo", for: "everyone", maxUploadBytes: 100, post: async ({ files }) => ({ download: "回声.txt", body: files.file }) };
    const broken = { path: "/broken", for: "everyone", get: async () => { throw new Error("the inner cause"); } };
    export default { console: { ...example.console, pages: [...example.console.pages, echo, broken] } };`,
});

let host: Awaited<ReturnType<TestServer["serve"]>>;
let owner: Visitor;
let customer: Visitor;

beforeAll(async () => {
  const server = TestServer.ofSpec(join(folder, "spec.yaml"));
  host = await server.serve();
  owner = await Visitor.owner(server, host.address);
  customer = await owner.addAccount("ada", "customer");
});

it("runs the manual's page, for accounts only", async () => {
  const { path } = await customer.submit("/records/ticket/new", { title: "Late parcel" });
  expect(await customer.open("/")).toMatchObject({ path: "/waiting", text: expect.stringContaining("Late parcel") });
  expect((await customer.open("/waiting", { "accept-language": "zh" })).text).toContain("<h1>等待中");
  expect((await customer.submit("/waiting", { id: path.split("/").at(-1) ?? "" })).text).not.toContain("Late parcel");
  expect((await owner.open("/waiting")).status).toBe(403);
});

it("shows an account no field that its tools do not give, not even through a search", async () => {
  const { text } = await customer.submit("/records/ticket/new", { title: "Broken lid" });
  expect(text).toContain("Broken lid");
  expect(text).not.toContain("staff-only");
  const [right, wrong] = [
    await customer.open("/records/ticket?q=staff"),
    await customer.open("/records/ticket?q=other"),
  ];
  const [one, other] = [right, wrong].map(({ text }) => text.replaceAll(/name="_once" value="[^"]+"/g, ""));
  expect(one).toBe(other);
});

it("gives no form for a cell that only a handler uses", async () => {
  expect((await customer.post("/records/refund/new", { amount: "1000" })).status).toBe(403);
  expect((await customer.open("/records/refund")).status).toBe(403);
  expect((await owner.submit("/records/refund/new", { amount: "5" })).text).toContain("Saved.");
});

it("takes an upload within its limit and with the CSRF token, and gives a download", async () => {
  const upload = (size: number, csrf = customer.csrf) => {
    const body = new FormData();
    body.set("_csrf", csrf);
    body.set("file", new Blob([Buffer.alloc(size, 0xff)]));
    const headers = { cookie: `desk_session=${customer.cookies.get("desk_session")}` };
    return fetch(`${host.address}/echo`, { method: "POST", body, headers });
  };
  const echoed = await upload(100);
  expect(echoed.headers.get("content-disposition")).toContain(encodeURIComponent("回声.txt"));
  expect(Buffer.from(await echoed.arrayBuffer())).toEqual(Buffer.alloc(100, 0xff));
  expect(await (await upload(101)).text()).toContain("over the limit of 100 bytes");
  expect(await (await upload(100_000)).text()).toContain("over the limit of 100 bytes");
  expect((await upload(1, "")).status).toBe(403);
});

it("logs a page's failure, and does not show it", async () => {
  const { status, text } = await customer.open("/broken");
  expect([status, text.includes("the inner cause")]).toEqual([500, false]);
  await expect.poll(() => host.output.stderr).toContain("the inner cause");
});

it("gives the owner of a server without a pipe a page of switches", async () => {
  expect((await owner.open("/switches")).html).toMatch(/id="switch-intake"[^>]* checked/);
  await owner.post("/switches/intake");
  expect((await customer.submit("/records/ticket/new", { title: "x" })).text).toContain("The switch “intake” is off.");
});
