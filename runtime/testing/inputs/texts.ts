import { Ajv2020 } from "ajv/dist/2020.js";
import fc, { type Arbitrary } from "fast-check";
import { boundedAjv } from "../../schema/patterns/bounded-ajv.js";
import { withinBudget } from "../../schema/patterns/bounded-pattern.js";
import type { Schema } from "../../schema/schema.js";
import { findMistakes } from "../../schema/validator.js";
import { type JsonSchema, NoValidValue } from "./json-schema.js";
import { Shrinking, validNumbers } from "./numbers.js";

const AWKWARD = [
  ...["", " ", "\t\r\n", " padded ", "two\nlines", "\u2028", "\u200b"],
  ...["明天下午开会", "开会", "😀", "👩‍👩‍👧", "Straße", "İstanbul", "Łódź crème", "ΟΔΟΣ", "e\u0301", "שלום"],
  ...["%", "_", "100%_\\", "'", '"', "'; drop table x; --", "a OR b*", "<b>&amp;", "$&{{x}}", "../x"],
  ...["__proto__", "constructor", "007", "-1", "true", "null", '{"a":1}', "[]"],
];
const WORDS = ["alpha", "Beta", "GAMMA", "delta ray", "x"];

/** Text at a limit beyond this costs much to store, so it comes seldom. */
const CHEAP_LENGTH = 2000;

const hex = fc.nat().map((number) => number.toString(16));
const instants = fc
  .date({ min: new Date("1970-01-01"), max: new Date("2100-01-01"), noInvalidDate: true })
  .map((date) => date.toISOString());
const dateTimes = fc
  .tuple(instants, fc.constantFrom("Z", "+08:00", "-03:30"))
  .map(([at, zone]) => at.replace("Z", zone));
const addresses = hex.map((word) => `https://example.org/${word}?q=a%20b`);

/** Names and addresses are those reserved for examples, so a handler that follows one reaches nobody. */
const FORMATS: Readonly<Record<string, Arbitrary<string>>> = {
  date: instants.map((at) => at.slice(0, 10)),
  time: dateTimes.map((at) => at.slice(11)),
  "iso-time": dateTimes.map((at) => at.slice(11)),
  "date-time": dateTimes,
  "iso-date-time": dateTimes,
  decimal: fc.oneof(
    fc.constantFrom(
      "0",
      "-0.0",
      "007",
      "9",
      "10",
      "12.5",
      "12.50",
      "0.1",
      "-1",
      "-1.5",
      "9007199254740993",
      "0.30000000000000000001",
    ),
    fc.tuple(fc.integer({ min: -999, max: 99_999 }), fc.nat(99)).map((parts) => parts.join(".")),
  ),
  duration: fc.nat(999).map((days) => `P${days}DT1H`),
  uri: addresses,
  url: addresses,
  "uri-reference": addresses,
  "uri-template": addresses,
  email: hex.map((word) => `${word}@example.org`),
  hostname: hex.map((word) => `h${word}.example.org`),
  ipv4: fc.nat(255).map((last) => `192.0.2.${last}`),
  ipv6: fc.nat(0xffff).map((last) => `2001:db8::${last.toString(16)}`),
  uuid: fc.uuid(),
  byte: hex.map((word) => btoa(word)),
  regex: hex.map((word) => `^${word}+$`),
  "json-pointer": hex.map((word) => `/${word}`),
  "json-pointer-uri-fragment": hex.map((word) => `#/${word}`),
  "relative-json-pointer": hex.map((word) => `0/${word}`),
};

const ajv = boundedAjv(Ajv2020, { strict: false, logger: false, meta: false, validateSchema: false });
const shapes = new WeakMap<JsonSchema, (text: string) => boolean>();

export function fitsText(schema: JsonSchema, text: string): boolean {
  const { minLength = 0, maxLength = Number.POSITIVE_INFINITY, pattern, format } = schema;
  const length = [...text].length;
  if (length < minLength || length > maxLength || (schema.notBlank && text.trim() === "")) return false;
  if (schema.enum && !schema.enum.includes(text)) return false;
  if (!text.isWellFormed() || text.includes("\0")) return false;
  if (format === "decimal") return findMistakes(schema as Schema, text, "in").length === 0;
  if (pattern === undefined && format === undefined) return true;
  const hasShape = shapes.get(schema) ?? ajv.compile({ type: "string", pattern, format });
  shapes.set(schema, hasShape);
  return hasShape(text);
}

export function validTexts(schema: JsonSchema, name: string): Arbitrary<string> {
  const { minLength = 0, maxLength, pattern, format = "" } = schema;
  const inRange =
    format === "decimal" ? validNumbers(schema, false, name).map((number) => String(Number(number.toFixed(6)))) : [];
  const shaped = [FORMATS[format] ?? [], inRange, pattern === undefined ? [] : matching(pattern)].flat();
  const free = freeTexts(minLength, maxLength);
  if (shaped.length === 0 && pattern === undefined) {
    return free.map((text) => (fitsText(schema, text) ? text : "x".repeat(Math.max(minLength, 1))));
  }

  // A filter would never end on a rule that nothing meets, so a miss takes one of the texts that are known to fit.
  const candidates = fc.oneof(...shaped, ...shaped, free);
  const tried = [...(schema.examples ?? []), schema.default, ...fc.sample(candidates, { seed: 0, numRuns: 400 })]
    .filter((text) => typeof text === "string")
    .sort((a, b) => a.length - b.length);
  const known = withinBudget(() => tried.filter((text) => fitsText(schema, text)));
  if (known.length === 0) throw new NoValidValue(`No text was found that fits ${name}. Give that field \`examples\`.`);
  return fc
    .tuple(candidates, fc.constantFrom(...known))
    .map(([text, spare]) => (fitsText(schema, text) ? text : spare));
}

function freeTexts(minLength: number, maxLength: number | undefined): Arbitrary<string> {
  const piece = fc.oneof(
    { arbitrary: fc.string({ maxLength: 12 }), weight: 2 },
    { arbitrary: fc.constantFrom(...WORDS), weight: 2 },
    { arbitrary: fc.constantFrom(...AWKWARD), weight: 4 },
    { arbitrary: fc.string({ unit: "binary", maxLength: 4 }).map((text) => text.replaceAll("\0", "")), weight: 1 },
  );
  const sized = (text: string): string => {
    const points = [...text].slice(0, maxLength);
    return points.join("") + "x".repeat(Math.max(0, minLength - points.length));
  };
  const long = (lengths: Arbitrary<number>): Arbitrary<string> =>
    fc.tuple(fc.constantFrom("x", "会", "😀"), lengths).map(([unit, length]) => unit.repeat(length));
  const limit = maxLength ?? Math.max(minLength, CHEAP_LENGTH);
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: piece.map(sized), weight: 200 },
    { arbitrary: fc.array(piece, { maxLength: 5 }).map((pieces) => sized(pieces.join(" "))), weight: 100 },
    { arbitrary: long(fc.integer({ min: minLength, max: Math.min(limit, minLength + 600) })), weight: 20 },
    { arbitrary: long(new Shrinking(fc.constant(limit), minLength, limit)), weight: limit > CHEAP_LENGTH ? 1 : 20 },
  );
}

/** The generator knows no lookaround or word boundary. Without them it gives more texts, of which some fit. */
function matching(pattern: string): Arbitrary<string>[] {
  const plain = pattern.replace(/\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|[^()\\[])*\)|(?<!\\)\\[bB]/g, "");
  try {
    const shape = new RegExp(plain, "u");
    return [fc.stringMatching(shape), fc.stringMatching(shape, { size: "medium" })];
  } catch {
    return [];
  }
}
