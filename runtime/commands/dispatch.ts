import type { Outcome } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../host/host.js";
import { openHost } from "../host/open-host.js";
import { connectToHost } from "../pipe/host-connection.js";
import type { CommandRequest } from "../pipe/wire.js";
import { claimDataFolder } from "../store/host-lock.js";
import { isBehind, migrate } from "../store/migrations/migrate.js";
import type { Store } from "../store/store.js";
import { ToolError } from "../tool-error.js";
import { runCommand } from "./run-command.js";

/** Long enough for another command to finish making a new store. */
const CLAIM_WAIT_MS = 3000;

/** Runs a command in the pipe host if there is one, and otherwise here. */
export async function dispatch(server: ServerDefinition, site: Site, command: CommandRequest): Promise<Outcome> {
  const connection = server.catalogue.pipe && (await connectToHost(site.data));
  if (connection) {
    const { outcome = {}, error } = await connection.request({ command }).finally(connection.close);
    if (error) throw new ToolError(error.code, error.message);
    return outcome;
  }
  const host = await openHost(server, site, (store) => migrateUnlessServed(store, server, site));
  return runCommand(host, command).finally(host.store.close);
}

/** A host that was started from an earlier spec keeps its tables until it is restarted. */
async function migrateUnlessServed(store: Store, server: ServerDefinition, site: Site): Promise<void> {
  if (!(await isBehind(store.reader, server))) return migrate(store, server, { site });
  const release = claimDataFolder(site.data, CLAIM_WAIT_MS);
  if (release) await migrate(store, server, { site }).finally(release);
}
