import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VERB_NAMES } from "../../generator/verbs/all-verbs.js";
import { verbs } from "../../runtime/index.js";

test("generated code finds a function in the runtime for each verb", () => {
  expect(VERB_NAMES.filter((name) => !(name in verbs))).toEqual([]);
});

test("nothing outside the descriptors asks which verb a tool has", () => {
  const comparison = new RegExp(`verb [!=]== "(${VERB_NAMES.join("|")})"|switch \\([\\w.]*verb\\)`);
  const files = readdirSync("generator", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts") && !file.startsWith("verbs"))
    .map((file) => join("generator", file));
  expect(files.filter((file) => comparison.test(readFileSync(file, "utf8")))).toEqual([]);
});
