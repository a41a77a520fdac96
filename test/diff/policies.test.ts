import fc from "fast-check";
import { expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { readDraft } from "../../generator/language/draft.js";
import type { Spec } from "../../generator/language/spec.js";
import { buildModel } from "../../generator/model/build-model.js";
import type { Model } from "../../generator/model/model.js";
import { decide } from "../../runtime/policy/decide.js";

const RECORDS = ["book", "shelf"];
const VERBS = ["read", "create", "update", "delete"];
const CELLS = VERBS.flatMap((verb) => RECORDS.map((record) => `${verb}:${record}`));
const SWITCHES = ["first", "second"];

const orNone = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 4 });
const grant = fc.oneof(fc.constant("all"), fc.subarray(RECORDS));
const role = fc.record({ read: grant, create: grant, update: grant, delete: grant });
const guards = fc.oneof(fc.constantFrom(...VERBS), fc.subarray(CELLS, { minLength: 1 }));
const masterSwitch = fc.record({ guards, default: fc.boolean() });
const handler = fc.record({ handler: fc.constant("./x.ts"), needs: fc.subarray(CELLS, { maxLength: 2 }) });
const several = fc.subarray(RECORDS, { minLength: 1 });

/** A policy in parts, so that a second one can differ from it in a few. */
const PARTS = {
  reader: role,
  writer: orNone(role),
  guest: orNone(role),
  defaultRole: fc.constantFrom("reader", "writer"),
  first: orNone(masterSwitch),
  second: orNone(masterSwitch),
  add: orNone(fc.constant({ create: "book" })),
  drop: orNone(fc.record({ delete: several })),
  get: orNone(fc.record({ read: several })),
  lend: orNone(handler),
  audit: handler,
};
const pairs = fc
  .tuple(
    fc.record(PARTS),
    fc.record(PARTS),
    fc.subarray(Object.keys(PARTS), { minLength: 1, maxLength: 2 }),
    fc.boolean(),
  )
  .map(([old, other, keys, isNear]) => {
    const changed = Object.entries(other).filter(([key]) => !isNear || keys.includes(key));
    return [modelOf(old), modelOf({ ...old, ...Object.fromEntries(changed) })] as const;
  });

function modelOf({ reader, writer, guest, defaultRole, first, second, ...tools }: Record<string, unknown>) {
  const spec = JSON.stringify({
    server: { name: "library", version: "1.0.0", http: {} },
    records: { book: { fields: { title: "string" } }, shelf: { fields: { title: "string" } } },
    tools,
    permissions: {
      resources: RECORDS,
      roles: { reader, writer, guest },
      defaultRole: writer ? defaultRole : undefined,
      switches: { first, second },
    },
  });
  const at = { source: { file: "spec.yaml", text: "", lineStarts: [0] }, offset: 0 };
  return buildModel(readDraft(JSON.parse(spec) as Spec), { kind: "leaf", at, value: "x.ts", written: "" });
}

/** Every call that the runtime's own guard lets through, for each caller and each way the owner can leave the switches. */
function allowedCalls({ policy, tools }: Model) {
  const positions = [true, false, undefined];
  const settings = positions.flatMap((first) => positions.map((second) => [first, second]));
  const callers = { ...policy.roles, ...(policy.defaultRole && { newcomer: policy.roles[policy.defaultRole] }) };
  const allowed = new Set<string>();
  for (const setting of settings) {
    const switchedOff = Object.entries(policy.switches).flatMap(([name, { default: isOn }]) =>
      (setting[SWITCHES.indexOf(name)] ?? isOn) ? [] : name,
    );
    for (const [caller, cells] of Object.entries(callers)) {
      for (const tool of tools) {
        for (const type of tool.needsByType ? Object.keys(tool.needsByType) : [undefined]) {
          if (!decide(policy, tool, type, { cells: new Set(cells), switchedOff }))
            allowed.add(`${caller} ${tool.name} ${type} ${setting}`);
        }
      }
    }
  }
  return allowed;
}

test("diff reports a widening just when some call is newly allowed, and names each such tool", () => {
  const met = { widened: 0, not: 0 };
  const property = fc.property(pairs, ([before, after]) => {
    const had = allowedCalls(before);
    const gained = [...allowedCalls(after)].filter((call) => !had.has(call));
    const widenings = diffSpecs([before], [after]).filter(({ kind }) => kind === "widening");
    const named = widenings.flatMap(
      ({ message }) => /^Can now call (.*?): /.exec(message)?.[1]?.split(", ") ?? message,
    );
    expect(new Set(named.map((call) => call.split(" ")[0]))).toEqual(new Set(gained.map((call) => call.split(" ")[1])));
    met[gained.length > 0 ? "widened" : "not"]++;
  });
  // A refusal is an error, and its stack would cost more than all the rest.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  const result = fc.check(property, { seed: 1, numRuns: 600 });
  Error.stackTraceLimit = stackTraceLimit;
  expect(result.failed, fc.defaultReportMessage(result)).toBe(false);
  expect(Math.min(met.widened, met.not)).toBeGreaterThan(100);
});
