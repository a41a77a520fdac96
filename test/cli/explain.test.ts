import { join } from "node:path";
import { expect, test } from "vitest";
import { requireModel } from "../../cli/compile.js";
import { explain } from "../../cli/explain.js";
import { explainTool } from "../../generator/explain/explain-tool.js";
import { readSpecLines } from "../../generator/explain/spec-lines.js";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

const SPEC = `specVersion: 1
server: { name: desk, version: 1.0.0, http: {} }
types:
  detail:
    label: string
    value: { type: string, secret: { field: label, mentions: [pin] } }
records:
  ticket:
    owned: true
    fields:
      title: { type: string, searchable: true }
      phone:
        type: string
        summary: true
        secret: true
        revealTo: [lead]
      details: detail[]
  article:
    fields: { title: { type: string, searchable: true } }
tools:
  get: { description: X., read: ticket }
  list: { description: X., list: ticket }
  find: { description: X., search: [ticket, article] }
  drop: { description: X., delete: ticket }
  bill:
    description: X.
    handler: ./bill.ts
    external: true
    needs: []
    output:
      card:
        fields:
          number: { type: string, secret: true, revealTo: [lead] }
      extras: { values: string }
permissions:
  roles:
    guest: { read: [article] }
    agent:
      read:
        - article
        - ticket
    lead: { read: all, delete: all }
  switches:
    deletes: { guards: delete }
`;
const cwd = newFolder({ "a.yaml": SPEC });
const file = join(cwd, "a.yaml");

function explained(name: string) {
  const model = requireModel(file);
  const [tool] = model.tools
    .filter((each) => each.name === name)
    .map((each) => explainTool(each, ["guest", "agent", "lead"], model, readSpecLines(file)));
  return JSON.parse(JSON.stringify(tool).replaceAll(`${file}:`, ""));
}

test("each role's answer and each field comes with the line that decides it", async () => {
  const { status, stdout } = await toolwright(["explain", "a.yaml", "--tool", "get"], { cwd });
  expect(stdout.replace(/ {2,}/g, " | ").split("\n")).toEqual([
    "get | needs read:ticket | a.yaml:21",
    " | reaches the caller's own ticket rows | a.yaml:9",
    " | role guest | refused: lacks read:ticket | a.yaml:37",
    " | role agent | allowed: holds read:ticket | a.yaml:41",
    " | role lead | allowed: holds read:ticket | a.yaml:42",
    " | field ticket.title | shown to agent, lead | a.yaml:11",
    " | field ticket.phone | revealed to lead; masked for agent | a.yaml:16",
    " | field ticket.details[].label | shown to agent, lead | a.yaml:5",
    ' | field ticket.details[].value | masked for agent, lead when label mentions "pin" | a.yaml:6',
    "",
  ]);
  expect(status).toBe(0);
});

test("--role leaves the other roles out, and a switch is named with its line", async () => {
  const { stdout } = await toolwright(["explain", "a.yaml", "--role", "lead", "--json"], { cwd });
  expect(stdout).not.toMatch(/guest|agent/);
  expect(JSON.parse(stdout)[3]).toMatchObject({
    tool: "drop",
    callers: [
      {
        allowed: false,
        lacks: [],
        reasons: [{ at: "a.yaml:42" }, { text: "the switch deletes is off by default", at: "a.yaml:44" }],
      },
    ],
  });
});

test("a list reveals a secret to nobody", () => {
  expect(explained("list").fields).toMatchObject([
    { field: "ticket.phone", shownTo: [], maskedFor: ["agent", "lead"], at: "15" },
  ]);
});

test("a tool over several records is explained for each", () => {
  const { callers, fields } = explained("find");
  expect(callers.slice(0, 2)).toMatchObject([
    { role: "guest", type: "ticket", allowed: false },
    { role: "guest", type: "article", allowed: true },
  ]);
  expect(fields).toMatchObject([
    { field: "ticket.title", shownTo: ["agent", "lead"] },
    { field: "article.title", shownTo: ["guest", "agent", "lead"] },
  ]);
});

test("a handler's inline objects and maps are explained, and so is its reach to other services", () => {
  expect(explained("bill")).toMatchObject({
    rules: [
      { text: "needs no cell", at: "29" },
      { text: "calls other services", at: "28" },
    ],
    fields: [
      { field: "card.number", shownTo: ["lead"], maskedFor: ["guest", "agent"], at: "33" },
      { field: "extras", at: "34" },
    ],
  });
});

test("a role or a tool that does not exist is refused with the nearest one", () => {
  expect(() => explain(file, { role: "agnet" })).toThrow('no role agnet. Did you mean "agent"?');
  expect(() => explain(file, { tool: "constructor" })).toThrow("Its tools: get, list, find, drop, bill.");
});
