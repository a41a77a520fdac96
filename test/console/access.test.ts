import { beforeAll, expect, it } from "vitest";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const server = ResidentServer.built("helpdesk");
let owner: Visitor;

const hiddenIn = (name: string, html: string) => new RegExp(`name="${name}" value="([^"]*)"`).exec(html)?.[1] ?? "";
const grants = async () => (await server.json(["clients"]))[0].grants;

beforeAll(async () => {
  owner = await Visitor.owner(server, (await server.serve()).address);
});

it("gives a revoked client the matrix that it had, and shows that first", async () => {
  const { id, client } = await server.admitPipe("list_tickets", "agent");
  await server.ok(["clients", "deny", id, "read:ticket"]);
  const before = await grants();
  const { stderr } = await server.run(["clients", "revoke", id]);
  expect([await grants(), stderr]).toEqual([[], expect.stringContaining(`would hold ${before.join(" ")}.`)]);
  expect(await client.refusal("list_tickets")).toMatch(/^forbidden: The owner has denied/);
  await server.ok(["clients", "approve", id]);
  expect(await grants()).toEqual(before);

  await owner.submit(`/access/clients/${id}/revoke`);
  const { html } = await owner.open("/access");
  expect(html.match(/role="img"/g)).toHaveLength(before.length);
  await owner.submit(`/access/clients/${id}/approve`, { cells: hiddenIn("cells", html) });
  expect(await grants()).toEqual(before);

  await owner.submit(`/access/clients/${id}/cells`, { cell: "read:ticket", granted: "on" });
  await owner.submit(`/access/clients/${id}/revoke`);
  expect((await owner.post(`/access/clients/${id}/approve`, { cells: hiddenIn("cells", html) })).status).toBe(409);
  expect(await grants()).toEqual([]);
});

it("asks before it ends a token that the page has not seen", async () => {
  await server.ok(["enable"]);
  const mark = async () => hiddenIn("seen", (await owner.open("/access")).html);
  const stale = await mark();
  await server.ok(["enable"]);
  const current = await mark();
  for (const [path, seen] of [
    ["/access", ""],
    ["/access", stale],
    ["/access/disable", stale],
  ] as const) {
    expect((await owner.submit(path, { seen })).text).toContain("after you opened this page");
    expect(await mark()).toBe(current);
  }
  expect((await owner.submit("/access", { seen: stale, _confirmed: "yes" })).html).toContain('id="new-token"');
  expect((await owner.submit("/access/disable", { seen: await mark() })).text).toContain("Access is off");
});

it("says where another client's token comes from", async () => {
  await server.ok(["enable"]);
  expect((await owner.open("/access")).text).toMatch(/Copy it from HELPDESK\w+ in .*press New token/s);
});

it("audits the owner's changes, and filters by what is done in the console", async () => {
  await owner.addAccount("ann", "agent");
  await owner.submit("/switches/deletes", { on: "on" });
  const { html } = await owner.submit("/tokens", { account: "ann", name: "laptop", days: "30" });
  await owner.submit(/action="([^"]+\/revoke)"/.exec(html)?.[1] ?? "");
  const { text } = await owner.open("/audit?tool=console.*");
  const [filters = "", entries = ""] = text.split("<tbody>");
  for (const deed of ["switch.on", "token.create", "token.revoke", "client.grant", "client.revoke", "access.disable"]) {
    expect([filters, entries]).toEqual(Array(2).fill(expect.stringContaining(`>console.${deed}<`)));
  }
  expect(entries).not.toContain("list_tickets");
});

it("takes no weak new password, but from a script, and that one signs in", async () => {
  for (const password of ["1234567", " ".repeat(8), "🔑".repeat(4)]) {
    for (const path of ["/accounts", "/security"]) {
      const { text } = await owner.post(path, { name: "bo", role: "agent", password, again: password });
      expect(text).toContain("at least 8 characters");
    }
  }
  const added = await server.run(["account", "add", "bo", "--password-stdin"], { input: "x" });
  expect([added.status, added.stderr]).toEqual([0, expect.stringContaining("warning: this password is weak")]);
  const bo = new Visitor(owner.address);
  expect((await bo.submit("/sign-in", { login: "bo", password: "x" })).status).toBe(200);
  const change = (password: string) => bo.submit("/accounts/password", { current: "x", password, again: password });
  expect((await change("y")).text).toContain("at least 8 characters");
  expect((await change(PASSWORD)).text).toContain("The password is changed.");
});
