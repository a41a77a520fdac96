import { randomUUID } from "node:crypto";

/** A value that starts as a number with 16 digits or an exponent. Only such a one can be too large. */
const LARGE_NUMBER = /(?:^|[:,[])\s*-?(?:\d{16}|[\d.]+[eE])/;
const TOKENS = /\\.|"|\d[\d.eE+-]*/g;
const OVERFLOW = "1e999";

/** How C and its kin print a double, whose last digits mean nothing. */
const PRINTED_DOUBLE = /^\d\.\d{1,16}e/i;

/**
 * `JSON.parse`, but a number too large to be written back with the same digits becomes Infinity. The validator then
 * refuses it by name, which a parser that knows nothing of arguments could not.
 */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!LARGE_NUMBER.test(text)) return value;
  let isInString = false;
  const marked = text.replace(TOKENS, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' || isHeld(token) ? token : OVERFLOW;
  });
  return marked === text ? value : JSON.parse(marked);
}

/** `JSON.stringify`, but a number that is not finite is parsed again as Infinity, where it would become null. */
export function stringifyJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text?.includes("null")) return text;
  const marker = randomUUID();
  const mark = (_: string, part: unknown): unknown => (isLostNumber(part) ? marker : part);
  return JSON.stringify(value, mark).replaceAll(`"${marker}"`, OVERFLOW);
}

/** A number that JSON would write as null. */
export function isLostNumber(value: unknown): boolean {
  return typeof value === "number" && !Number.isFinite(value);
}

function isHeld(literal: string): boolean {
  const number = Number(literal);
  if (number <= Number.MAX_SAFE_INTEGER) return true;
  if (!Number.isFinite(number)) return false;
  const [sent, kept] = [digitsOf(literal), digitsOf(number.toExponential())];
  return sent.padEnd(kept.length, "0") === kept.padEnd(sent.length, "0") || PRINTED_DOUBLE.test(literal);
}

function digitsOf(literal: string): string {
  return literal.replace(/e.*|\./gi, "").replace(/^0+/, "");
}

const LONG_NUMBER = /\d[\d.]{15}|\d[eE]/;
const SIGNED_TOKENS = /\\.|"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, but a number that would lose digits comes as the text that spells it. */
export function parseExactly(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  let isInString = false;
  const quoted = text.replace(SIGNED_TOKENS, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString || !/^-?\d/.test(token)) return token;
    const [number, digits] = [
      Number(token),
      (literal: string) => digitsOf(literal.replace("-", "")).replace(/(?<!0)0+$/, ""),
    ];
    const isKept = digits(token) === digits(number.toExponential()) && (Math.abs(number) < 2 ** 53 || /e/i.test(token));
    return isKept ? token : `"${token}"`;
  });
  return JSON.parse(quoted);
}
