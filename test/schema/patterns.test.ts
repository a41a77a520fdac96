import formats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { automaton } from "../../runtime/schema/patterns/automaton.js";
import { findMistakes } from "../../runtime/schema/validator.js";
import { compileSchema } from "../../runtime/testing/foreign/compile-schema.js";
import { validTexts } from "../../runtime/testing/inputs/texts.js";

const ATOMS = String.raw`a b é 😀 . \d \w \W \s \S [ab] [^a] [] [^] \p{L} \P{Ll} \u{1F600} \ud83d \n [😀-😎]`.split(
  " ",
);
const REPEATS = ["", "", "", "*", "+", "?", "*?", "{0}", "{2}", "{2,}", "{1,3}"];
const { pattern: patterns } = fc.letrec<{ pattern: string; element: string }>((tie) => ({
  pattern: fc
    .array(fc.array(tie("element"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((ways) => ways.map((elements) => elements.join("")).join("|")),
  element: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: joined(fc.constantFrom(...ATOMS), fc.constantFrom(...REPEATS)), weight: 4 },
    fc.constantFrom("^", "$", "\\b", "\\B"),
    joined(fc.constantFrom("(", "(?:"), tie("pattern"), fc.constant(")"), fc.constantFrom(...REPEATS)),
    joined(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("pattern"), fc.constant(")")),
  ),
}));
const texts = fc.string({ unit: fc.constantFrom(..."aaabbAé1 \n\u2028\u00a0ſ😀", "\ud83d", "\ude00"), maxLength: 6 });

function joined(...parts: fc.Arbitrary<string>[]) {
  return fc.tuple(...parts).map((each) => each.join(""));
}
const fits = (rules: object, text: string) => findMistakes({ type: "string", ...rules }, text, "in").length === 0;

test("the automaton gives the verdicts of RegExp", () => {
  const samples = fc.sample(texts, { seed: 1, numRuns: 40 });
  const verdicts = { true: 0, false: 0 };
  for (const [index, pattern] of fc.sample(patterns, { seed: 1, numRuns: 600 }).entries()) {
    // V8 also tries an empty match between the halves of a character, which the standard does not.
    const [source, flags] = [index % 2 ? `^(?:${pattern})$` : pattern, index % 3 ? "u" : "iu"];
    const [linear, native] = [automaton(source, flags), new RegExp(`^[^]*?(?:${source})`, flags)];
    for (const text of samples) {
      const verdict = native.test(text);
      verdicts[`${verdict}`]++;
      if (linear(text, { steps: 1e6 }) !== verdict) expect.fail(`/${source}/${flags} on ${JSON.stringify(text)}`);
    }
  }
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(4000);
});

test("the format url has the verdicts of ajv-formats", () => {
  const parts = "a b.org é - . : @ / 80 10.0.0.1 192.0.2.1 172.16.0.1 ? 😀".split(" ");
  const urls = joined(
    fc.constantFrom("http://", "FTP://", "x://"),
    fc.string({ unit: fc.constantFrom(...parts, " "), maxLength: 5 }),
  );
  const samples = fc.sample(urls, { seed: 1, numRuns: 3000 });
  const valid = samples.filter((url) => (formats.default.get("url") as RegExp).test(url));
  const schema = { type: "string", format: "url" } as const;
  expect(samples.filter((url) => findMistakes(schema, url, "in").length === 0)).toEqual(valid);
  expect(valid.length).toBeGreaterThan(30);
});

test.each(["^([a-z]+ ?)*$", "^(?=.*a)(a|aa)+(?<!b)$", "(\\p{L}*)*\\d$", "a+$"])(
  "%s takes steps in line with the text",
  (source) => {
    expect(automaton(source, "u")(`${"a".repeat(10_000)}!`, { steps: 300_000 })).toBe(false);
  },
);

test.each([
  ["^[a-z]{50000}$", "a".repeat(50_000), "a".repeat(49_999)],
  ["^(?:ab{1,1000000}){2,1000000}$", "abbab", "abb"],
  ["^(?<quote>['\"]).*\\k<quote>$", "'a'", "'a\""],
  ["^(?:(a+)+b|a*)$", "a".repeat(100), `${"a".repeat(100)}!`],
  ["^(?:(?!.*x).)*$", "a".repeat(500), `${"a".repeat(500)}x`],
])("%s tells valid text from invalid", (pattern, valid, invalid) => {
  expect([fits({ pattern }, valid), fits({ pattern }, invalid)]).toEqual([true, false]);
});

test("the suite is not stalled by a pattern either", () => {
  const schema = { type: "string", pattern: "^([a-zA-Z0-9]+ ?)*$", examples: [`${"a".repeat(99)}!`] };
  expect(fc.sample(validTexts(schema, "title"), { seed: 1, numRuns: 50 })).not.toContain(schema.examples[0]);
  expect((compileSchema(schema) as (text: unknown) => boolean)(schema.examples[0])).toBe(false);
});
