import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { ResidentServer } from "../harness/resident-server.js";
import { Visitor } from "./browserless.js";

// What the console says and does, held against the other things that speak of the same server.

const SPEC = `
specVersion: 1
server: { name: org.example.safe, command: safe, version: 1.0.0, http: {}, pipe: {} }
records:
  card:
    fields:
      title: { type: string, summary: true }
      listed: { type: string, summary: true, secret: true, revealTo: [clerk] }
      both: { type: string, summary: true, secret: true, revealTo: [clerk] }
tools:
  add_card: { description: Add a card., create: card }
  list_cards: { description: List cards., list: card }
  get_card: { description: Read a card., read: card, fields: [title, both] }
permissions:
  roles:
    clerk: { read: all, create: all }
  defaultRole: clerk
`;
const spec = join(newFolder({ "spec.yaml": SPEC }), "spec.yaml");
const server = ResidentServer.ofSpec(spec);
let owner: Visitor;
let clerk: Visitor;

beforeAll(async () => {
  owner = await Visitor.owner(server, (await server.serve()).address);
  clerk = await owner.addAccount("cleo", "clerk");
});

test("a secret is revealed only where a tool would reveal it, as `explain` says", async () => {
  const { stdout } = await toolwright(["explain", spec]);
  expect(stdout).toMatch(/card\.listed +masked for clerk/);
  expect(stdout).not.toMatch(/card\.listed +revealed/);
  expect(stdout).toMatch(/card\.both +revealed to clerk/);

  const page = await clerk.submit("/records/card/new", { title: "Visa", listed: "4111", both: "737" });
  const _version = /name="_version" value="([^"]+)"/.exec(page.html)?.[1] ?? "";
  const reveal = async (path: string) => (await clerk.post(`${page.path}/secret`, { path, _version })).html;
  expect([await reveal("listed"), await reveal("both")]).toEqual(["****", "737"]);
});

test("the line for Claude Code has a name that it takes", async () => {
  const pages = [await owner.submit("/access"), await clerk.submit("/tokens", { name: "laptop", days: "30" })];
  const names = pages.map(({ text }) => /claude mcp add --\w+ \w+ (\S+)/.exec(text)?.[1]);
  expect(names).toEqual(["org-example-safe", "org-example-safe"]);
});
