import type { ServerDefinition } from "../definition/server.js";
import { describeError } from "../log.js";
import { emptyRecycleBins } from "../records/recycle-bin.js";
import { claimDataFolder } from "../store/host-lock.js";
import { migrate } from "../store/migrations/migrate.js";
import { ToolError } from "../tool-error.js";
import type { Host, Site, Surroundings } from "./host.js";
import { openHost } from "./open-host.js";

/** Long enough for a command that is migrating the store to finish. */
const CLAIM_WAIT_MS = 2000;
const BIN_INTERVAL_MS = 10 * 60_000;

export interface RunningHost {
  readonly host: Host;
  stop(): Promise<void>;
}

/** Becomes the data folder's one serving process: migrates, and starts the jobs that run beside calls. */
export async function startHost(
  server: ServerDefinition,
  site: Site,
  replaced?: Partial<Surroundings>,
): Promise<RunningHost> {
  const release = claimDataFolder(site.data, CLAIM_WAIT_MS);
  if (!release) {
    throw new ToolError("conflict", `Another host is already running on ${site.data}. Stop it, or use another --data.`);
  }
  const host = await openHost(server, site, (store) => migrate(store, server, { site }), replaced).catch((error) => {
    release();
    throw error;
  });

  const emptyBins = () => emptyRecycleBins(host).catch((error) => host.log("error", describeError(error)));
  let emptying = emptyBins();
  const timer = setInterval(() => {
    emptying = emptying.then(emptyBins);
  }, BIN_INTERVAL_MS).unref();
  await emptying;

  return {
    host,
    async stop() {
      clearInterval(timer);
      await emptying;
      await host.store.close();
      release();
    },
  };
}
