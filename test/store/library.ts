import { join } from "node:path";
import { compileSpec } from "../../generator/compile-spec.js";
import { bundle } from "../../generator/output/bundle.js";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { newFolder, writeInto } from "../harness/folders.js";

/** A server with one record that has these fields, and every verb on it. */
export function library(
  fields: string,
  { record = "book", version = "1.0.0", more = "", tools = "", table = "" } = {},
) {
  return served(`specVersion: 1
server: { name: library, version: ${version}, http: {} }
records:
  ${record}: { ${table ? `table: ${table}` : "owned: true"}, ${more} fields: { title: { type: string, summary: true, searchable: true }, ${fields} } }
tools:
  add: { description: Add., create: ${record} }
  get: { description: Get., read: ${record} }
  find: { description: Find., search: ${record} }
  ${tools}
permissions: { roles: { all: { read: all, create: all, update: all, delete: all } } }`);
}

/** The server of one spec, without generating a project. */
export async function served(spec: string) {
  const folder = newFolder({ "spec.yaml": spec });
  const { model, diagnostics } = compileSpec(folder);
  if (!model) throw new Error(JSON.stringify(diagnostics));
  const { code } = await bundle(model, new URL("../../runtime/index.ts", import.meta.url));
  writeInto(folder, { "server.mjs": code });
  return (await import(join(folder, "server.mjs"))).server as ServerDefinition;
}
