import fc from "fast-check";
import { expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { readRule } from "../../generator/language/rule.js";
import { ruleModel } from "../../generator/model/rule-model.js";
import { allHold, bindingRules, readRules } from "../../runtime/testing/oracle/rules.js";
import { modelOf } from "../generator/compile-text.js";
import { CLAIMS, declared, FIELDS, tests } from "./generated-rules.js";

const SPEC = `
server: { name: rows, version: 1.0.0, http: {} }
records:
  row: { fields: { ${declared(String)} } }
tools:
  list: { description: List., list: row }
  act: { description: Act., handler: ./act.ts, needs: [], input: { team?: "string[]", size?: integer } }
permissions:
  ${CLAIMS}
  roles: { one: { read: all }, two: { read: all } }`;

const product = (all: Record<string, readonly unknown[]>) =>
  Object.entries(all).reduce(
    (made, [name, values]) => made.flatMap((each) => [each, ...values.map((value) => ({ ...each, [name]: value }))]),
    [{}],
  );

test.each([
  ["rows", { on: ["row"] }, ["a", "A", "ada"]],
  ["arguments", { tools: ["act"] }, [["a"], ["A"], ["a", "A"], ["ada"], []]],
] as const)("diff misses no change to who passes the rules on %s", (kind, place, teams) => {
  const base = modelOf(SPEC);
  const schema = kind === "rows" ? base.records[0].fields : base.tools[1].input;
  const callers = product({ team: ["a", "ada"], most: [-1, 0], teams: [[], ["a", "A"]] }).map((claims) => ({
    account: "ada",
    claims,
  }));
  const values = product({ team: teams, size: [...FIELDS.size.values.slice(0, 2), 1] });
  const rule = fc
    .record({ [kind]: tests(["team", "size"], 2), except: fc.subarray(["one"]) })
    .map((each) => ({ ...place, ...each }));
  const lists = fc.array(rule, { maxLength: 2 });
  // Rules that are made apart nearly always differ both ways, so most pairs share a part.
  const edits = fc.tuple(lists, lists, rule, fc.nat(3)).map(([kept, other, added, way]) => {
    const joined = kept.map((each) => ({ ...each, [kind]: [...each[kind], ...added[kind]] }));
    const narrowed = kept.map((each) => ({
      ...each,
      [kind]: each[kind].map((entries) => ({ ...entries, ...added[kind][0] })),
    }));
    return [kept, [other, [...kept, added], joined, narrowed][way]];
  });

  const seen = { widened: 0, same: 0, silent: 0 };
  const missesNone = (pair: object[][]) => {
    const written = pair.map((rules) => Object.fromEntries(rules.map((each, at) => [`r${at}`, each])));
    const [before, after] = written.map((rules) => ({
      ...base,
      policy: {
        ...base.policy,
        rules: Object.entries(rules).map(([name, each]) => ruleModel(readRule(name, each, ["row"]))),
      },
    }));
    const findings = diffSpecs([before], [after]);
    for (const role of ["one", "two"]) {
      const [was, now] = written
        .map((rules) => bindingRules(readRules(rules), role))
        .map((rules) => callers.flatMap((caller) => values.map((each) => allHold(rules, schema, each, caller))));
      const says = (wanted: string) =>
        findings.some(({ kind, subject }) => kind === wanted && subject === `role ${role}`);
      const isWidened = now.some((passes, at) => passes && !was[at]);
      if (isWidened) expect(says("widening"), role).toBe(true);
      if (was.some((passes, at) => passes && !now[at])) expect(says("breaking"), role).toBe(true);
      seen[isWidened ? "widened" : "same"]++;
      if (!says("widening")) seen.silent++;
    }
  };
  fc.assert(fc.property(edits, missesNone), { seed: 1, numRuns: 120 });
  expect(seen.widened).toBeGreaterThan(30);
  expect(seen.silent / seen.same, "it seldom cries wolf").toBeGreaterThan(0.8);
});

const DEALS = `
server: { name: deals, version: 1.0.0, http: {} }
records:
  firm: { fields: { name: string } }
  deal:
    fields:
      team: { type: string, from: $claims.team }
      cents: integer
      stage: { enum: [open, lost, won] }
      firm?: { type: string, references: firm }
tools:
  add: { description: Add., create: deal }
  get: { description: Get., read: deal }
  drop: { description: Drop., delete: firm, confirm: { by: console } }
permissions:
  claims: { team: { enum: [north, south] } }
  roles: { agent: { read: all, create: all, delete: all } }
  rules:
    teams: { on: [read:deal], rows: { team: $claims.team, stage: open } }
    small: { tools: [add], arguments: { cents: { atMost: 100 } } }`;

test.each([
  ["atMost: 100", "atMost: 101", "widening role agent: May now call add with arguments that the rule small refused."],
  [
    "atMost: 100",
    "in: [5, 100]",
    "breaking role agent: May no longer call add with arguments that the rule small refuses.",
  ],
  ["teams: {", "others: {", ""],
  ["cents: integer", "cents: { type: integer, default: 1 }", "widening role agent: May now call add with arguments"],
  [
    "[north, south]",
    "[north, south, west]",
    "widening role agent: May now read rows of deal that the rule teams refused.",
  ],
  [
    "[open, lost, won] }",
    "[open, won], renamedValues: { lost: open } }",
    "widening role agent: May now read rows of deal",
  ],
  [", from: $claims.team", "", "widening record deal: team is no longer set from $claims.team."],
  ["{ by: console }", "true", "widening tool drop: A client can now confirm it"],
  ["{ by: console }", "false", "widening tool drop: It no longer waits"],
  ["cents: integer", "cents: { type: integer, unique: true }", "breaking record deal: cents is now unique."],
  [
    "references: firm",
    "references: firm, onDelete: cascade",
    "data-loss record deal: Deleting a firm now deletes each row",
  ],
])("from %s to %s", (was, now, words) => {
  const findings = diffSpecs([modelOf(DEALS)], [modelOf(DEALS.replace(was, now))]);
  const lines = findings.map(({ kind, subject, message }) => `${kind} ${subject}: ${message}`);
  expect(lines).toEqual(words ? expect.arrayContaining([expect.stringContaining(words)]) : []);
});

test("trading owned for a rule on the account is no change, unless a cell is left out", () => {
  const notes = (record: string, rules: string) =>
    modelOf(`server: { name: notes, version: 1.0.0, http: {} }
records: { note: { ${record} } }
tools: { get: { description: Get., read: note }, add: { description: Add., create: note } }
permissions: { roles: { all: { read: all, create: all } }, ${rules} }`);
  const changes = (on: string) =>
    diffSpecs(
      [notes("owned: true, fields: { text: string }", "")],
      [
        notes(
          "fields: { text: string, by: { type: string, from: $account } }",
          `rules: { own: { on: [${on}], rows: { by: $account } } }`,
        ),
      ],
    );
  expect(changes("note")).toEqual([]);
  expect(changes("create:note")).toMatchObject([
    { kind: "widening", message: expect.stringContaining("read rows of note") },
  ]);
});
