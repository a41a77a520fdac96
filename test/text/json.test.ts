import fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactly, parseJson, stringifyJson } from "../../runtime/text/json.js";

const LOST = `1234567890123456789 9007199254740993 9223372036854775808 99999999999999999999 1234567890123456789.0
  1234567890123456789e0 1.234567890123456789e18 1e999 1E+309 ${"9".repeat(400)}`.split(/\s+/);
const HELD = `0 0.1 1e21 1000000000000000000000 1234567890123456800 1234567890123456800.00 9007199254740992 1e-7
  0.1234567890123456789012 3.14159265358979323846 6.0221407599999999e+23 0.001e24 1.7976931348623157e308`.split(/\s+/);

test.each(LOST)("%s becomes Infinity, wherever it stands", (literal) => {
  expect(parseJson(literal)).toBe(Infinity);
  expect(parseJson(`{"a\\"":\n -${literal},"b":["\\\\",${literal},"x,${literal}"]}`)).toEqual({
    'a"': -Infinity,
    b: ["\\", Infinity, `x,${literal}`],
  });
});

test.each(HELD)("%s is read as ever", (literal) => {
  expect(parseJson(`[${literal},-${literal},1e999]`)).toEqual([Number(literal), -Number(literal), Infinity]);
});

test("what is no JSON stays none", () => {
  for (const text of ["[01234567890123456789]", "[1234567890123456789e]", '["a,1e999]']) {
    expect(() => parseJson(text)).toThrow(SyntaxError);
  }
});

test("all that JavaScript writes is read and written unchanged", () => {
  const values = fc.array(fc.oneof(fc.jsonValue(), fc.double({ noNaN: true, noDefaultInfinity: true })));
  const isUnchanged = (value: unknown) => stringifyJson(parseJson(JSON.stringify(value))) === JSON.stringify(value);
  fc.assert(fc.property(values, isUnchanged), { seed: 1, numRuns: 500 });
});

test("a number that is not finite does not become null on its way", () => {
  const sent = { a: [Infinity, null, "null", NaN], b: undefined };
  expect(parseJson(stringifyJson(sent))).toEqual({ a: [Infinity, null, "null", Infinity] });
});

test("a number of a million digits is kept as its text", () => {
  const digits = `1${"0".repeat(1_000_000)}1`;
  expect(parseExactly(`[${digits}]`)).toEqual([digits]);
});
