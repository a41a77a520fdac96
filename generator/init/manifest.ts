import { OWN_MANIFEST } from "./own-package.js";
import { VENDORED_PACKAGE } from "./vendor.js";

type Entries = Readonly<Record<string, string | undefined>>;

/** A package.json. */
export interface PackageManifest {
  readonly scripts?: Entries;
  readonly dependencies?: Entries;
  readonly devDependencies?: Entries;
  readonly [key: string]: unknown;
}

const SCRIPTS = {
  generate: "toolwright generate",
  typecheck: "tsc --noEmit",
  test: "toolwright test spec",
  dev: "toolwright dev spec",
  serve: "toolwright run spec serve",
  build: "tsc && toolwright build spec --out build",
};

/** What the folder's own manifest says is kept, and so is its source of Toolwright if other machines can reach that. */
export function projectManifest(name: string, present: PackageManifest): PackageManifest {
  const { toolwright: asTool, ...forDevelopment } = present.devDependencies ?? {};
  const source = present.dependencies?.toolwright ?? asTool;
  const toolwright = source === undefined || /^(git\+)?file:/.test(source) ? `file:${VENDORED_PACKAGE}` : source;
  const { typescript, "@types/node": nodeTypes } = OWN_MANIFEST.devDependencies;
  // `npm init` writes a test script that only fails.
  const scripts = Object.entries(present.scripts ?? {}).filter(([, script]) => !script?.includes("no test specified"));
  return {
    name,
    version: "0.1.0",
    private: true,
    engines: OWN_MANIFEST.engines,
    ...present,
    type: "module",
    scripts: { ...SCRIPTS, ...Object.fromEntries(scripts) },
    dependencies: { ...present.dependencies, toolwright },
    devDependencies: { "@types/node": nodeTypes, typescript, ...forDevelopment },
  };
}
