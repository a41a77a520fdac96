import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { environment, runNode, TOOLWRIGHT } from "../harness/processes.js";
import { followPage } from "../manual/examples.js";

/** Follows a page in a folder, with the checkout's build as the `toolwright` command. */
function follow(page: string, cwd = newFolder()) {
  const env = { ...environment(), HOME: newFolder() };
  const prelude = `exec 2>&1; toolwright() { "${process.execPath}" "${TOOLWRIGHT}" "$@"; }; npx() { "$@"; }`;
  const shell = (command: string) =>
    new Promise<string>((resolve, reject) => {
      execFile("bash", ["-ec", `${prelude}\n${command}`], { cwd, env }, (error, printed) =>
        error ? reject(new Error(`${command}\n${printed}`)) : resolve(printed),
      );
    });
  return followPage(page, cwd, shell);
}

test.each(["docs/openapi.md", "docs/access.md"])("the commands of %s print what it says", async (page) => {
  expect(await follow(page)).not.toBe("");
});

test("the extension's example runs and type-checks", { timeout: 180_000 }, async () => {
  const cwd = newFolder({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": readFileSync(join(ROOT, "generator/init/templates/tsconfig.json.hbs")),
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/toolwright"));
  for (const name of ["@types", "vitest"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  await follow("docs/extensions.md", cwd);
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await runNode([tsc, "--noEmit"], { cwd })).toMatchObject({ status: 0, stdout: "" });
});
