import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { type Compiled, compileSpec } from "../../generator/compile-spec.js";
import type { Model } from "../../generator/model/model.js";

const SECTIONS = {
  specVersion: "specVersion: 1",
  server: "server: { name: library, version: 1.0.0, pipe: {} }",
  records: "records: { book: { fields: { title: { type: string, searchable: true } } } }",
  tools: "tools: { ping: { description: Ping., handler: ./ping.ts, needs: [] } }",
};

/** Adds the sections that `yaml` lacks after it, so that a test shows only what it is about. */
export function completed(yaml: string): string {
  const missing = Object.entries(SECTIONS).filter(([key]) => !new RegExp(`^${key}:`, "m").test(yaml));
  return [yaml, ...missing.map(([, section]) => section), ""].join("\n");
}

/** A folder with these files, which lasts as long as the test. */
export function folderOf(files: Readonly<Record<string, string | Buffer>>): string {
  const folder = mkdtempSync(join(tmpdir(), "toolwright-spec-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function compileText(yaml: string): Compiled {
  return compileSpec(folderOf({ "spec.yaml": completed(yaml) }));
}

export function modelOf(yaml: string): Model {
  const { model, diagnostics } = compileText(yaml);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return model as Model;
}
