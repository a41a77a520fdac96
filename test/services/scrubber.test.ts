import fc from "fast-check";
import { expect, test } from "vitest";
import { scrubber, scrubValue } from "../../runtime/guards/scrubber.js";

const json = (text: string) => JSON.stringify(text).slice(1, -1);
const base64 = (text: string) => Buffer.from(text).toString("base64");

const ECHOES: Record<string, (text: string) => string> = {
  plain: (text) => text,
  JSON: json,
  "JSON in JSON": (text) => json(json(text)),
  "JSON with escaped slashes": (text) => json(text).replaceAll("/", "\\/"),
  "JSON in ASCII": (text) =>
    text.replace(/[^\w ]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  URL: encodeURIComponent,
  "URL in lower case": (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  "URL twice": (text) => encodeURIComponent(encodeURIComponent(text)),
  form: (text) => String(new URLSearchParams({ "": text })).slice(1),
  HTML: (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("'", "&#39;"),
  base64,
  "base64 in a URL": (text) => encodeURIComponent(base64(text)),
  base64url: (text) => Buffer.from(text).toString("base64url"),
  hex: (text) => Buffer.from(text).toString("hex"),
};

const unit = fc.constantFrom(..."abcXYZ019/+=&<'\"\\ %.*$-_\né密😀");
const secrets = fc.string({ unit, minLength: 8, maxLength: 30 }).map((text) => `k${text}k`);

test.each(Object.entries(ECHOES))("a secret is found as %s", (_, echo) => {
  const property = fc.property(secrets, (secret) => {
    // Unpadded base64 may end in a character that holds a few bits of the secret.
    expect(scrubber([secret])(`[${echo(secret)}]`)).toMatch(/^\[\*{4}[\w-]?\]$/);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each(["", "u:", "us:", "use:"])("a secret is found in base64 after %j", (before) => {
  const secret = "tiny/but+real=key";
  const scrubbed = scrubber([secret])(base64(`${before}${secret} and more`));
  expect(scrubbed).toMatch(/^.{0,6}\*{4}.{0,16}$/);
});

test("a secret that begins with another loses its end too", () => {
  expect(scrubber(["abcdefgh", "abcdefgh-tail"])("abcdefgh-tail abcdefgh abcdefg")).toBe("**** **** abcdefg");
});

test("a key of several kilobytes is found", () => {
  const pem = Array.from({ length: 100 }, (_, line) => base64(`line ${line} ???>>>`.repeat(3))).join("\n");
  expect(scrubber([pem])(`(${json(pem)})`)).toBe("(****)");
});

test("keys are scrubbed like values, at any depth", () => {
  const value = { list: [{ "the hunter2": "hunter2" }], count: 2, none: null };
  expect(scrubValue(value, scrubber(["hunter2"]))).toEqual({ list: [{ "the ****": "****" }], count: 2, none: null });
});
