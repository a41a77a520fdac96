import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import { parseAllDocuments } from "yaml";
import { isValues, type Values } from "../../schema/schema.js";

// The generator has a loader of its own. This one shares no code with it, so that a slip in either shows.
const YAML = { schema: "core", merge: true, stringKeys: true } as const;

/** The files of the spec at `path`. `seen` keeps a link from leading back up the tree. */
export function yamlFiles(path: string, seen: Set<string> = new Set()): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found && (seen.size === 0 || /\.ya?ml$/i.test(path)) ? [path] : [];
  if (seen.has(realpathSync(path))) return [];
  seen.add(realpathSync(path));
  const names = readdirSync(path).filter((name) => !name.startsWith(".") && name !== "node_modules");
  return names.sort().flatMap((name) => yamlFiles(join(path, name), seen));
}

/** The documents of a spec, joined by their top-level keys. Nothing is checked: that is the generator's job. */
export function readSpec(path: string, { locatesFiles = true } = {}): Values {
  const spec: Values = {};
  for (const file of yamlFiles(path)) {
    const text = decodeBuffer(readFileSync(file), { defaultEncoding: "utf-8", maxBytes: 4 }).replace(/\r\n?/g, "\n");
    for (const document of parseAllDocuments(text, YAML)) {
      if (document.errors[0]) throw new Error(`${file} is not YAML: ${document.errors[0].message}`);
      const data = document.toJS({ maxAliasCount: -1 }) ?? {};
      for (const source of Object.values<Values>((locatesFiles && data.sources) || {}))
        source.testSchema &&= resolve(dirname(file), String(source.testSchema).replaceAll("\\", "/"));
      for (const resource of Object.values<Values>((locatesFiles && data.resources) || {}))
        if (resource.file) resource.file = resolve(dirname(file), String(resource.file).replaceAll("\\", "/"));
      for (const [key, part] of Object.entries(data))
        if (part !== null) spec[key] = isValues(part) ? { ...(spec[key] as Values), ...part } : part;
    }
  }
  return spec;
}

/** It changes with what a spec says, and not with its comments, its layout or the order of its keys. */
export function digestOf(spec: Values): string {
  const sorted = (_: string, value: unknown): unknown =>
    isValues(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash("sha256").update(JSON.stringify(spec, sorted)).digest("hex").slice(0, 16);
}
