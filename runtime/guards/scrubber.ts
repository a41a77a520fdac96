import { isValues } from "../schema/schema.js";
import { MASK } from "../text/mask.js";

/** Masks known secrets in a text. */
export type Scrub = (text: string) => string;

/** A shorter run of base64 or hex would also be found in text that has nothing to do with the secret. */
const SHORTEST_ENCODED = 6;

const JSON_ESCAPES: Readonly<Record<string, string>> = { "\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r" };
const ENTITIES: Readonly<Record<string, string>> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

/** Finds each secret as a service may echo it: plain, in base64 or hex, and escaped for JSON, a URL or HTML. */
export function scrubber(secrets: readonly string[]): Scrub {
  const forms = [...new Set(secrets.flatMap((secret) => [secret, ...encodings(secret)]))];
  // The longest goes first, or a secret that begins with another would keep its end.
  const patterns = forms.sort((a, b) => b.length - a.length).map((form) => new RegExp(anySpelling(form), "g"));
  // No spelling is shorter than the plain one.
  const shortest = forms.at(-1)?.length ?? 0;
  return (text) =>
    text.length < shortest ? text : patterns.reduce((scrubbed, pattern) => scrubbed.replace(pattern, MASK), text);
}

/** Copies a result as JSON would write it, with each text and each key scrubbed. */
export function scrubValue(value: unknown, scrub: Scrub): unknown {
  return JSON.parse(JSON.stringify(value ?? null), (_, part) => {
    if (typeof part === "string") return scrub(part);
    return isValues(part) ? Object.fromEntries(Object.entries(part).map(([key, each]) => [scrub(key), each])) : part;
  });
}

function encodings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside longer text, as in Basic authentication, base64 starts a secret at any of three places in a group.
  const inside = [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString("base64")
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );
  const base64 = [bytes.toString("base64"), ...inside];
  const base64url = base64.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"));
  const hex = bytes.toString("hex");
  return [...base64, ...base64url, hex, hex.toUpperCase()].filter((form) => form.length >= SHORTEST_ENCODED);
}

/** Encoders disagree on which punctuation they escape, so each character may be written in any way. */
function anySpelling(text: string): string {
  return text.replace(/[^A-Za-z0-9]/gu, (character) => `(?:${spellings(character).join("|")})`);
}

function spellings(character: string): string[] {
  const units = character.split("").map((unit) => unit.charCodeAt(0));
  const point = character.codePointAt(0) ?? 0;
  // JSON inside JSON doubles the backslashes each time.
  const backslashes = "\\\\{1,8}";
  const itself = units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join("");
  const letter = JSON_ESCAPES[character];
  const entity = ENTITIES[character];
  return [
    units.map((unit) => `${backslashes}u${hexInAnyCase(unit, 4)}`).join(""),
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hexInAnyCase(byte, 2)}`).join(""),
    `&#(?:0*${point}|x0*${hexInAnyCase(point, 1)});`,
    ...(entity ? [`&${entity};`] : []),
    ...(letter ? [backslashes + letter] : []),
    ...(`"'/\\`.includes(character) ? [backslashes + itself] : []),
    ...(character === " " ? ["\\+"] : []),
    itself,
  ];
}

function hexInAnyCase(value: number, digits: number): string {
  const hex = value.toString(16).padStart(digits, "0");
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
