import { describe, expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { modelOf } from "../generator/compile-text.js";

const SPEC = `
server:
  name: desk
  version: 1.0.0
  http: { path: /mcp, allowedOrigins: [https://a.example] }
  config:
    key: { type: string, env: DESK_KEY, secret: true }
types:
  detail:
    label: string
    value: { type: string, secret: { field: label, mentions: [pin, token] } }
records:
  ticket:
    owned: true
    softDelete: { keep: 7d }
    fields:
      title: { type: string, maxLength: 200, summary: true }
      status: { enum: [open, closed], default: open, summary: true }
      priority?: { type: integer, maximum: 4 }
      phone?: { type: string, secret: true, revealTo: [lead] }
      page?: { type: string, html: true, clip: 100 }
      details?: detail[]
      internal?: { type: string, readOnly: true }
  draft:
    fields: { title: string }
tools:
  add: { description: Open a ticket., create: ticket }
  edit: { description: Change it., update: ticket, fields: [status] }
  get: { description: Read it., read: ticket, fields: [title, status, priority, phone, page, details] }
  list: { description: List them., list: ticket, filters: { over: { atLeast: priority } } }
  drop: { description: Delete it., delete: ticket }
  bill:
    description: Bill it.
    handler: ./bill.ts
    needs: [update:ticket]
    input:
      to: { fields: { city: string } }
      tags?: { values: { type: string, maxLength: 9 } }
      amount?: { anyOf: [string, integer] }
    output:
      total: integer
      card: { fields: { number: { type: string, secret: true } } }
      fees: { values: integer }
permissions:
  resources: [ticket, draft, sketch]
  roles:
    guest: {}
    agent: { read: [ticket], create: [ticket], update: [ticket] }
    lead: { read: all, create: all, update: all, delete: all }
  defaultRole: guest
  switches:
    deletes: { guards: delete, default: false }
  rateLimit: { calls: 60, per: 1m }
  tokens: { lifetimesDays: [30, 90], perAccount: 5, creations: { calls: 3, per: 1h } }
`;

type Case = readonly [from: string, to: string, ...findings: string[]];

function findingsOf(from: string, to: string) {
  expect(SPEC).toContain(from);
  const findings = diffSpecs([modelOf(SPEC)], [modelOf(SPEC.replace(from, to))]);
  return findings.map(({ kind, subject, message }) => `${kind} ${subject}: ${message}`);
}

/** Each change gives exactly the findings that begin with these words. */
function each(cases: readonly Case[]) {
  test.each(cases)("%s → %s", (from, to, ...expected) => {
    const found = findingsOf(from, to);
    expect(found.map((finding, at) => (finding.startsWith(expected[at] ?? "?") ? expected[at] : finding))).toEqual(
      expected,
    );
  });
}

describe("harmless", () =>
  each([
    ["Open a ticket.", "File a ticket."],
    ["version: 1.0.0", "version: 1.1.0"],
    ["  http:", "  ignoredArguments: [toolCallId, wait_for_previous, trace]\n  http:"],
    ["city: string", "city: { type: string, keepNull: true }"],
    [
      "{ field: label, mentions: [pin, token] }",
      "[{ field: label, mentions: [token] }, { field: label, mentions: [pin] }]",
    ],
    ["maxLength: 200", "maxLength: 500"],
    ["clip: 100", "clip: 200"],
    ["maximum: 4", "exclusiveMaximum: 5"],
    [", clip: 100", ""],
    [
      "      internal?:",
      "      notes?: string\n      size: { type: integer, default: 1, summary: true }\n      internal?:",
    ],
    ["[open, closed]", "[closed, open]"],
    ["filters: {", "filters: { state: { equals: status },"],
    ["priority?: { type: integer,", "priority?: { summary: true, type: integer,"],
    ["  draft:\n", "  tag: { fields: { title: string } }\n  draft:\n"],
    ["  draft:\n", "  sketch:\n    renamedFrom: draft\n"],
    ["internal?: {", "private?: { renamedFrom: internal,"],
    ["guest: {}", "guest: { read: [draft] }"],
    ["keep: 7d", "keep: 30d"],
    ["calls: 60, per: 1m", "calls: 30, per: 30s"],
    ["[30, 90]", "[7, 30, 90]"],
    ["city: string", "city: string, zip?: string"],
    ["anyOf: [string, integer]", "anyOf: [number, boolean, string]"],
    ["{ values: { type: string, maxLength: 9 } }", "any"],
    ["total: integer", "total: integer\n      tax: number"],
  ]));

describe("breaks a client", () =>
  each([
    ["  drop: { description: Delete it., delete: ticket }\n", "", "breaking tool drop: The tool is removed."],
    ["maxLength: 200", "maxLength: 50", "breaking tool add: The argument title now has maxLength 50 (was 200)."],
    [
      "maxLength: 200",
      "maxLength: 200, pattern: ^a",
      'breaking tool add: The argument title now has pattern "^a" (was unset).',
    ],
    ["maximum: 4", "maximum: 4, minimum: 0", "breaking tool add: The argument priority now has minimum 0"],
    [
      "[open, closed]",
      "[open, closed, held]",
      `breaking tool get: The result's status may now be "held".`,
      "breaking tool list",
    ],
    ["[title, status, priority,", "[title, status,", "breaking tool get: The result's priority is removed."],
    ["maximum: 4", "exclusiveMaximum: 4", "breaking tool add: The argument priority now has exclusiveMaximum 4"],
    ["clip: 100", "clip: 50", "breaking tool get: The result's page is now clipped at 50."],
    [", revealTo: [lead]", "", "breaking tool get: The result's phone is now masked for lead."],
    ["list: ticket,", "list: ticket, order: title,", "breaking tool list: Its order was -createdAt, and is now title."],
    ["atLeast", "atMost", "breaking tool list: The filter over now selects other rows."],
    [
      "list: ticket,",
      "list: ticket, page: { max: 50 },",
      "breaking tool list: The argument limit now has maximum 50 (was 100).",
    ],
    ["delete: ticket", "delete: draft", "breaking tool drop: It was delete: ticket, and is now delete: draft."],
    ["city: string", "city: string, zip: string", "breaking tool bill: The argument to.zip is new and required."],
    ["city: string", "town?: string", "breaking tool bill: The argument to.city is removed."],
    ["tags?:", "tags:", "breaking tool bill: The argument tags is now required."],
    ["maxLength: 9", "maxLength: 8", "breaking tool bill: The argument tags.* now has maxLength 8"],
    ["[string, integer]", "[string, boolean]", "breaking tool bill: The argument amount no longer takes every integer"],
    ["total: integer", "total: number", "breaking tool bill: The result's total was integer, and is now number."],
    ["total: integer", "total?: integer", "breaking tool bill: The result's total may now be missing."],
    [
      "total: integer",
      "total: { type: integer, nullable: true }",
      "breaking tool bill: The result's total may now be null.",
    ],
    ["values: integer", "values: string", "breaking tool bill: The result's fees.* was integer, and is now string."],
    [", update: [ticket] }", " }", "breaking role agent: Can no longer call edit, bill: it loses update:ticket."],
    ["path: /mcp", "path: /mcp, strictAccept: true", "breaking server.http.strictAccept: A request must now accept"],
    ["  http:", "  ignoredArguments: [toolCallId]\n  http:", "breaking server.ignoredArguments: wait_for_previous is"],
    [
      "amount?: {",
      "amount?: { keepNull: true,",
      "breaking tool bill: The argument amount now hands null to the handler",
    ],
    ["path: /mcp", "path: /v2", "breaking server.http.path: It was /mcp, and is now /v2."],
    [
      "  http:",
      "  protocols: [2025-06-18, 2025-11-25, 2026-07-28]\n  http:",
      "breaking server.http: It no longer speaks 2025-03-26.",
    ],
    ["DESK_KEY", "DESK_API_KEY", "breaking server.config: The server now needs DESK_API_KEY to start."],
  ]));

describe("widens access", () =>
  each([
    ["guest: {}", "guest: { read: [ticket] }", "widening role guest: Can now call get, list: it gains read:ticket."],
    [
      "  bill:",
      "  peek: { description: X., read: draft }\n  bill:",
      "widening role lead: Can now call peek: the call is new, and needs read:draft.",
    ],
    [
      "default: false",
      "default: true",
      "widening role lead: Can now call drop: the switch deletes is now on by default.",
    ],
    [
      "guards: delete",
      "guards: [delete:draft]",
      "widening role lead: Can now call drop: the switch deletes no longer guards",
    ],
    ["[update:ticket]", "[]", "widening role guest: Can now call bill: update:ticket is no longer needed."],
    [
      "defaultRole: guest",
      "defaultRole: agent",
      "widening defaultRole agent (was guest): Can now call add",
      "widening",
      "widening",
    ],
    ["    owned: true\n", "", "widening record ticket: It is no longer owned"],
    [", secret: true, revealTo: [lead]", "", "widening record ticket: phone is no longer secret"],
    [
      "revealTo: [lead]",
      "revealTo: [lead, agent]",
      "widening record ticket: The secret phone is now revealed to agent.",
    ],
    ["[pin, token]", "[pin]", 'widening record ticket: details.value is no longer secret when label mentions "token"'],
    ["html: true, ", "", "widening record ticket: page is no longer cleaned as html."],
    [
      "fields: [status]",
      "fields: [status, phone]",
      "widening role agent: Can now change ticket.phone, with edit.",
      "widening role lead",
    ],
    [
      "page, details]",
      "page, details, internal]",
      "widening role agent: Can now see ticket.internal, with get.",
      "widening role lead",
    ],
    [
      "number: { type: string, secret: true }",
      "number: string",
      "widening tool bill: output.card.number is no longer secret",
    ],
    ["    needs:", "    external: true\n    needs:", "widening tool bill: It is now external"],
    ["DESK_KEY, secret: true", "DESK_KEY", "widening server.config: key is no longer secret"],
    ["a.example]", "a.example, https://b.example]", "widening server.http.allowedOrigins: https://b.example is added."],
    ["  http:", "  pipe: {}\n  http:", "widening server.pipe: The transport is new."],
    ["calls: 60, per: 1m", "calls: 60, per: 1s", "widening rateLimit: The limit is now 60 per 1s (was 60 per 1m)."],
    ["calls: 60, per: 1m", "calls: 100, per: 1h", "widening rateLimit"],
    ["[30, 90]", "[30, 365]", "widening tokens.lifetimesDays: A token may now last 365 days"],
    ["perAccount: 5", "perAccount: 6", "widening tokens.perAccount"],
    ["calls: 3,", "calls: 4,", "widening tokens.creations"],
  ]));

describe("loses data", () =>
  each([
    ["  draft:\n", "  sketch:\n", "data-loss record draft: The record is removed"],
    ["internal?:", "private?:", "data-loss record ticket: The field internal is removed"],
    [
      "internal?: { type: string",
      "internal?: { type: integer",
      "data-loss record ticket: Stored values of internal are string",
    ],
    ["{ title: string }", "{ title: string, size: integer }", "data-loss record draft: Stored rows may lack size"],
    ["keep: 7d", "keep: 1d", "data-loss record ticket: softDelete keeps a row for 1d (was 7d)."],
    ["    softDelete: { keep: 7d }\n", "", "data-loss record ticket: softDelete is dropped"],
    [
      "[open, closed]",
      "[open]",
      'breaking tool add: The argument status no longer takes "closed".',
      "breaking tool edit",
      'data-loss record ticket: Stored values of status may be "closed"',
    ],
  ]));

test("a secret that is renamed and unmasked at once is still found", () => {
  const renamed = SPEC.replace(
    "phone?: { type: string, secret: true, revealTo: [lead] }",
    "tel?: { type: string, renamedFrom: phone }",
  );
  const findings = diffSpecs([modelOf(SPEC)], [modelOf(renamed.replace("priority, phone", "priority, tel"))]);
  expect(findings.filter(({ kind }) => kind !== "breaking")).toMatchObject([
    { kind: "widening", message: expect.stringMatching(/^phone is no longer secret/) },
  ]);
});

test("several servers are paired by name", () => {
  const named = (name: string) => modelOf(SPEC.replace("name: desk", `name: ${name}`));
  expect(diffSpecs([named("a"), named("b")], [named("c"), named("a")])).toMatchObject([
    { server: "b", kind: "breaking" },
    { server: "c", kind: "widening" },
  ]);
});

test("a stored union that loses a form loses data", () => {
  const stored = (forms: string) => [
    modelOf(`records: { book: { fields: { codes: { values: { anyOf: [${forms}] } } } } }`),
  ];
  expect(diffSpecs(stored("string, integer"), stored("boolean, number, string"))).toEqual([]);
  expect(diffSpecs(stored("string, integer"), stored("string, boolean"))).toMatchObject([{ kind: "data-loss" }]);
});

test("an argument that no longer keeps null breaks a client", () => {
  const keeping = modelOf(SPEC.replace("city: string", "city: { type: string, keepNull: true }"));
  expect(diffSpecs([keeping], [modelOf(SPEC)])).toMatchObject([
    { kind: "breaking", message: "The argument to.city no longer hands null to the handler." },
  ]);
});

test.each([
  ["{ field: label, looksLike: secretName }", "label looks like the name of a secret"],
  ["{ looksLike: credential }", "value looks like a credential"],
  ["{ field: label, is: [pin] }", 'label is "pin"'],
])("dropping %s from a list of conditions widens access, and adding it does not", (condition, words) => {
  const one = "{ field: label, mentions: [pin, token] }";
  const [fewer, more] = [modelOf(SPEC), modelOf(SPEC.replace(one, `[${one}, ${condition}]`))];
  expect(diffSpecs([more], [fewer])).toMatchObject([
    { kind: "widening", message: `details.value is no longer secret when ${words}, and so is unmasked.` },
  ]);
  expect(diffSpecs([fewer], [more])).toMatchObject([{ kind: "breaking", message: expect.stringContaining(words) }]);
});
