import type { TestProject } from "vitest/node";
import { KINDS, type Kind, startServer } from "./servers.js";

declare module "vitest" {
  interface ProvidedContext {
    databases: Record<Kind, string>;
  }
}

/** Without `postgres` and `mysqld` on PATH the run fails: these tests are never skipped. */
export default async function setup(project: TestProject) {
  const [postgres, mysql] = await Promise.all([startServer(KINDS[0]), startServer(KINDS[1])]);
  project.provide("databases", { postgres: postgres.url, mysql: mysql.url });
  return () => Promise.all([postgres.remove(), mysql.remove()]);
}
