import fc from "fast-check";

export const LONG = "n".repeat(70);

/** For each field: how it is declared, the claim that goes with it, and a few values that lie close together. */
export const FIELDS = {
  team: { type: "string", claim: "team", values: ["a", "A", "a ", "$b", "é", "ada", `${LONG}1`, `${LONG}2`] },
  size: { type: "integer", claim: "most", values: [-1, 0, 9, 10] },
  price: { type: "decimal", claim: "budget", values: ["-1.5", "-1", "0.0", "9.99", "10", "10.00", "9007199254740993"] },
  due: {
    type: "{ type: string, format: date-time }",
    claim: "since",
    values: ["2026-01-01T00:00:00Z", "2026-01-01T08:00:00+08:00", "2026-01-01T07:00:00+08:00"],
  },
  open: { type: "boolean", claim: "flag", values: [true, false] },
} as const;

type Name = keyof typeof FIELDS;
export const NAMES = Object.keys(FIELDS) as Name[];

export const declared = (nameOf: (name: Name) => string) =>
  NAMES.map((name) => `${nameOf(name)}?: ${FIELDS[name].type}`).join(", ");
export const CLAIMS = `claims: { ${declared((name) => FIELDS[name].claim)}, teams?: "string[]" }`;

const valuesOf = (name: Name, most = 99) => fc.constantFrom<unknown>(...FIELDS[name].values.slice(0, most));
const mostly = <T>(values: fc.Arbitrary<T>) => fc.option(values, { nil: undefined, freq: 4 });
const whereSet = (values: object) => JSON.parse(JSON.stringify(values));

export const rows = fc.record(Object.fromEntries(NAMES.map((name) => [name, mostly(valuesOf(name))]))).map(whereSet);

export const claims = fc
  .record({
    ...Object.fromEntries(NAMES.map((name) => [FIELDS[name].claim, mostly(valuesOf(name))])),
    teams: mostly(fc.array(valuesOf("team"), { maxLength: 3 })),
  })
  .map(whereSet);

function entryOf(name: Name, most?: number) {
  const literal = valuesOf(name, most).map((value) => (typeof value === "string" ? value.replace("$", "$$$$") : value));
  const operand = fc.oneof(
    literal,
    literal,
    fc.constantFrom(`$claims.${FIELDS[name].claim}`, ...(name === "team" ? ["$account"] : [])),
  );
  const several = fc.uniqueArray(name === "team" ? fc.oneof(operand, fc.constant("$claims.teams")) : operand, {
    minLength: 1,
    maxLength: 3,
  });
  const tests = { in: several, notIn: several, ...(name !== "open" && { atLeast: operand, atMost: operand }) };
  const compared = Object.entries(tests).map(([word, operands]) => operands.map((given) => ({ [word]: given })));
  return fc.tuple(fc.constant(name), fc.oneof(operand, ...compared));
}

/** Tests as a spec has them. */
export function tests(names = NAMES, most?: number) {
  const entries = fc.array(fc.oneof(...names.map((name) => entryOf(name, most))), { minLength: 1, maxLength: 2 });
  return fc.array(entries.map(Object.fromEntries), { minLength: 1, maxLength: 3 });
}
