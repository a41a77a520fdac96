import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../harness/folders.js";

const MANUAL = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

const proseOf = (page: string) => readFileSync(join(ROOT, page), "utf8").replace(/^```.*?^```/gms, "");

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link = ""]) => link);

/** As GitHub makes them from the headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(["README.md", ...MANUAL.map((name) => `docs/${name}`)])("every link in %s leads somewhere", (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the index has every page", () => {
  const listed = linksOf("docs/README.md");
  expect(MANUAL.filter((name) => !listed.includes(name))).toEqual(["README.md"]);
});
