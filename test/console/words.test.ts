import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { CHINESE } from "../../runtime/console/chinese/all-parts.js";
import { CHINESE as NOVARA } from "../../servers/novara/console/words.js";
import { ROOT } from "../harness/folders.js";

const USES = /(?:\{\{t |\(t |\bt\(|\b(?:label|hint|one): )"([^"]+)"/g;
const placeholders = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

it.each([
  ["runtime/console", CHINESE],
  ["servers/novara/console", { ...CHINESE, ...NOVARA }],
])("has Chinese for every text of %s", (folder, words) => {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(hbs|ts)$/.test(name),
  );
  const used = files.flatMap((name) =>
    [...readFileSync(join(ROOT, folder, name), "utf8").matchAll(USES)].map(([, text]) => text as string),
  );
  expect(used.length).toBeGreaterThan(20);
  expect(used.filter((text) => !words[text] && text !== "{label}")).toEqual([]);
  for (const [english, chinese] of Object.entries(words)) expect(placeholders(chinese)).toEqual(placeholders(english));
});
