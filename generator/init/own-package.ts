import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

/** The running install of Toolwright, or its checkout. */
export const OWN_FOLDER: string = dirname(require.resolve("toolwright/package.json"));

export const OWN_MANIFEST: {
  readonly version: string;
  readonly files: readonly string[];
  readonly engines: object;
  readonly scripts?: object;
  readonly devDependencies: Readonly<Record<string, string>>;
} = require("toolwright/package.json");
