import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    scratch: string;
  }
}

/** One folder holds all that a run writes, so that nothing is left behind. */
export default function setup(project: TestProject) {
  const scratch = mkdtempSync(join(tmpdir(), "tw-"));
  project.provide("scratch", scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
