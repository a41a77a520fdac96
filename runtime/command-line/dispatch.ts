import { ToolError } from "../base/tool-error.js";
import { commandsOf, runWithoutStore } from "../commands/run-command.js";
import type { CommandResult } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { openHost } from "../host/open-host.js";
import { connectToHost } from "../mcp/pipe/host-connection.js";
import type { CommandRequest } from "../mcp/pipe/wire.js";
import { claimDataFolder } from "../store/host-lock.js";
import { isBehind, migrate } from "../store/migrations/migrate.js";
import type { Store } from "../store/store.js";

/** Long enough for another command to finish making a new store. */
const CLAIM_WAIT_MS = 3000;
const TURN_WAIT_MS = 30_000;

/**
 * Runs a command in the pipe host if there is one, and otherwise here. A store that can be encrypted is open in one
 * process at a time, since a change of password replaces its files.
 */
export async function dispatch(
  server: ServerDefinition,
  site: Site,
  command: CommandRequest,
  signal: AbortSignal = new AbortController().signal,
): Promise<CommandResult> {
  const known = commandsOf(server).find(({ usage }) => usage === command.usage);
  const runHere = async (prepare: (store: Store) => Promise<void>): Promise<CommandResult> => {
    return openHost(server, site, prepare).then(
      (host) => host.runCommand(command, signal).finally(() => host.close()),
      (error) => runWithoutStore(known, command, site, error),
    );
  };
  const migrateNow = (store: Store) => migrate(store, server, { site });
  // Replicas cannot be seen from here, so only `serve` and `migrate` change tables that one may be using.
  if (site.database) return runHere((store) => migrate(store, server, { site, onlyIfNew: true }));
  if (!server.catalogue.pipe) return runHere((store) => migrateUnlessServed(store, server, site));

  for (const deadline = performance.now() + TURN_WAIT_MS; performance.now() < deadline; ) {
    const connection = await connectToHost(site.data);
    if (signal.aborted) {
      connection?.close();
      throw signal.reason;
    }
    if (connection) {
      const { outcome = {}, error } = await connection.request({ command }, signal).finally(connection.close);
      if (error) throw new ToolError(error.code, error.message);
      return outcome;
    }
    const release = claimDataFolder(site.data, 100);
    if (!release) continue;
    const outcome = await runHere(migrateNow).finally(release);
    const note = known?.noteWithoutHost;
    return note ? { ...outcome, note } : outcome;
  }
  throw new ToolError("conflict", `Another command has been using ${site.data} for 30 s. Try again when it has ended.`);
}

/** A host that was started from an earlier spec keeps its tables until it is restarted. */
async function migrateUnlessServed(store: Store, server: ServerDefinition, site: Site): Promise<void> {
  if (!(await isBehind(store, server))) return migrate(store, server, { site });
  const release = claimDataFolder(site.data, CLAIM_WAIT_MS);
  if (release) await migrate(store, server, { site }).finally(release);
}
