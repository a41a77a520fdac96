import type { TestProject } from "vitest/node";
import { type Setup, startPgBouncer, startServer } from "./servers.js";

declare module "vitest" {
  interface ProvidedContext {
    databases: Record<Setup, string>;
  }
}

/** Without `postgres`, `mysqld` and `pgbouncer` on PATH the run fails: these tests are never skipped. */
export default async function setup(project: TestProject) {
  const [postgres, mysql] = await Promise.all([startServer("postgres"), startServer("mysql")]);
  const removeServers = () => Promise.all([postgres.remove(), mysql.remove()]);
  const pgbouncer = await startPgBouncer(postgres.url).catch(async (error) => {
    await removeServers();
    throw error;
  });
  project.provide("databases", {
    postgres: postgres.url,
    mysql: mysql.url,
    "postgres+tls": postgres.tlsUrl,
    "mysql+tls": mysql.tlsUrl,
    "pgbouncer+tls": pgbouncer.tlsUrl,
  });
  return () => pgbouncer.remove().then(removeServers);
}
