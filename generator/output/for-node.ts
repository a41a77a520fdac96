import type { BuildOptions } from "esbuild";

/** Bundles in memory, for the oldest Node that is supported. */
export const FOR_NODE = {
  bundle: true,
  write: false,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Packages resolve as Node would resolve them, since Node is what loads them.
  conditions: [],
  logLevel: "silent",
} satisfies BuildOptions;
