import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PAGES_ZH } from "../../servers/raindrop/console/pages-zh.js";
import { ROOT } from "../harness/folders.js";

test("every text of the pages is in Chinese too", () => {
  const folder = join(ROOT, "servers/raindrop/console");
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(hbs|ts)$/.test(name));
  const texts = sources.flatMap(
    (name) => readFileSync(join(folder, name), "utf8").match(/(?<=\bt[ (]"|label: "|ToolError\("\w+", ")[^"]+/g) ?? [],
  );
  expect(texts).toContain("All caught up");
  expect(texts.filter((text) => !Object.hasOwn(PAGES_ZH, text))).toEqual([]);
});
