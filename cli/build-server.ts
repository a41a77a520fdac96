import { resolve } from "node:path";
import type { BuildFailure } from "esbuild";
import type { Model } from "../generator/model/model.js";
import { bundle } from "../generator/output/bundle.js";
import { Refusal } from "../runtime/command-line/program.js";

const RUNTIME = new URL("../runtime/index.js", import.meta.url);

export interface BuiltServer {
  /** An ES module that exports `server`. */
  readonly code: string;
  /** The hand-written files that it depends on, also those that do not exist yet. */
  readonly sources: readonly string[];
}

/** The hand-written code does not compile. */
export class BrokenCode extends Refusal {
  readonly files: readonly string[];

  constructor({ message, errors }: BuildFailure) {
    super(message);
    this.files = errors.flatMap(({ location }) => (location ? resolve(location.file) : []));
  }
}

/** Compiles a server against this install of Toolwright. */
export async function buildServer(model: Model): Promise<BuiltServer> {
  const { code, sources, missing } = await bundle(model, RUNTIME).catch((error) => {
    throw "errors" in error ? new BrokenCode(error) : error;
  });
  for (const file of missing)
    process.stderr.write(`warning: ${file} does not exist, so a stub stands in. \`toolwright generate\` writes it.\n`);
  return { code, sources: [...new Set([...sources, ...missing, ...(model.embeddedFiles ?? [])])] };
}
