import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { specFiles } from "../generator/load/spec-files.js";
import { replaceFile } from "../runtime/base/replace-file.js";
import type { Catalogue } from "../runtime/definition/catalogue.js";

/** A process that has just read the manifest may be about to import the build that a new one replaces. */
const KEEP_OLD_BUILDS_MS = 3_600_000;

export interface Build {
  readonly catalogue: Catalogue;
  /** The URL of the module that exports `server`. */
  readonly module: string;
}

interface CachedBuild extends Build {
  readonly sources: readonly string[];
  readonly fingerprint: string;
}

const digest = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex").slice(0, 32);

/** The spec's compiled server, built anew if the spec, its code or Toolwright has changed. */
export async function cachedBuild(spec: string): Promise<Build> {
  const folder = join(homedir(), ".cache", "toolwright", digest(`${import.meta.url}\n${resolve(spec)}`));
  const manifestFile = join(folder, "manifest.json");
  const ofSpec = fingerprint(specFiles(spec));
  const known: CachedBuild | undefined = existsSync(manifestFile)
    ? JSON.parse(readFileSync(manifestFile, "utf8"))
    : undefined;
  if (known && known.fingerprint === ofSpec + fingerprint(known.sources) && existsSync(new URL(known.module)))
    return known;

  const [{ requireModel }, { buildServer }] = await Promise.all([import("./compile.js"), import("./build-server.js")]);
  const model = requireModel(spec);
  const { code, sources } = await buildServer(model);

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > KEEP_OLD_BUILDS_MS) rmSync(file, { force: true });
  }
  const moduleFile = join(folder, `${digest(code)}.mjs`);
  const manifest: CachedBuild = {
    catalogue: model.catalogue,
    module: pathToFileURL(moduleFile).href,
    sources,
    fingerprint: ofSpec + fingerprint(sources),
  };
  replaceFile(moduleFile, code);
  replaceFile(manifestFile, JSON.stringify(manifest));
  return manifest;
}

function fingerprint(files: readonly string[]): string {
  const contents = files.map((file) => [resolve(file), existsSync(file) && digest(readFileSync(file))]);
  // Installing or building Toolwright makes this file anew, even where the version stays.
  return digest(JSON.stringify([statSync(fileURLToPath(import.meta.url)).ctimeMs, contents]));
}
