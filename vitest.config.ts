import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Folders of `test/` that need a browser, database servers or minutes. `npm test` leaves them to CI. */
const APART = { browser: ["browser"], databases: ["databases"], slow: ["slow", "cli", "foreign", "package"] };

export default defineConfig({
  resolve: {
    alias: {
      "toolwright/runtime": source("runtime/index.ts"),
      "toolwright/testing": source("runtime/testing/index.ts"),
      // Each test file loads these anew, and the build has made one file of each.
      kysely: source("dist/bundled/kysely.js"),
      "typebox/type": source("dist/bundled/typebox-type.js"),
    },
  },
  test: {
    globalSetup: ["test/harness/scratch.ts"],
    // CI also proves each server, with the default number of runs.
    env: { TOOLWRIGHT_RUNS: process.env.TOOLWRIGHT_RUNS ?? "3" },
    server: { deps: { external: [/dist\/bundled/] } },
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: ["test/**/*.test.ts", "generated/*/conformance.test.ts"],
          exclude: [...Object.values(APART).flat(), "fixtures"].map((name) => `test/${name}/**`),
        },
      },
      ...Object.entries(APART).map(([name, folders]) => ({
        extends: true as const,
        test: {
          name,
          include: folders.map((folder) => `test/${folder}/**/*.test.ts`),
          globalSetup: name === "databases" ? ["test/databases/setup.ts"] : [],
        },
      })),
    ],
  },
});
