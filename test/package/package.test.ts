import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const exported = Object.values<string | object>(manifest.exports).flatMap((entry) =>
  typeof entry === "string" ? entry : Object.values<string>(entry),
);

test("every export is built, and every command is a script that a shell can start", () => {
  expect(exported.filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
  for (const file of Object.values<string>(manifest.bin))
    expect(readFileSync(join(ROOT, file), "utf8"), file).toMatch(/^#!\/usr\/bin\/env node\n/);
});

test("the public types need no package that an install lacks", () => {
  const files = new Set(exported.filter((file) => file.endsWith(".d.ts")).map((file) => join(ROOT, file)));
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, name = ""] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (name.startsWith(".")) files.add(join(dirname(file), name.replace(/\.js$/, ".d.ts")));
      else if (!isBuiltin(name)) packages.add(/^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? name);
    }
  }
  const lacks = (name: string) => !(name in manifest.dependencies) || `@types/${name}` in manifest.devDependencies;
  expect(packages).toContain("typebox");
  expect([...packages].filter(lacks)).toEqual([]);
});

test("a deployed server loads neither the generator nor a test tool", async () => {
  const coverage = newFolder();
  const server = TestServer.built("helpdesk");
  const token = await server.account("ada");
  // V8's coverage report names every script that a process has run, whether imported or required.
  const { address, url, stop } = await server.serve([], { env: { NODE_V8_COVERAGE: coverage } });
  await (await server.connect(url, token)).call("search", { query: "printer" });
  await (await fetch(address)).text();
  await stop();

  const scripts = readdirSync(coverage).flatMap(
    (file) => JSON.parse(readFileSync(join(coverage, file), "utf8")).result,
  );
  const loaded: string[] = scripts.map((script) => script.url);
  expect(loaded).toContainEqual(expect.stringContaining("/dist/runtime/core/pipeline.js"));
  const forbidden =
    /\/dist\/(generator|cli|runtime\/testing)\/|\/node_modules\/@?(ts-morph|typescript|esbuild|biomejs|vitest|fast-check|yaml|modelcontextprotocol\/(sdk|client))\//;
  expect(loaded.filter((script) => forbidden.test(script))).toEqual([]);
});

test("the public surface is just this, since each name is kept for good", async () => {
  expect(Object.keys(manifest.exports).toSorted()).toEqual([
    "./package.json",
    "./runtime",
    "./spec.schema.json",
    "./testing",
  ]);
  expect(Object.keys(await import("toolwright/testing"))).toEqual(["conformance"]);
  expect(Object.keys(await import("toolwright/runtime")).toSorted()).toEqual([
    "FieldError",
    "MapOf",
    "Nullable",
    "ToolError",
    "Type",
    "definePrompt",
    "defineRecord",
    "defineServer",
    "defineTool",
    "isPublicAddress",
    "openServer",
    "runCommandLine",
    "runFrontEnd",
    "verbs",
  ]);
});
