import { askingForScopes } from "../access/oauth/ask-for-scopes.js";
import { openProvider } from "../access/oauth/open-provider.js";
import { resuspendTokens } from "../access/suspensions.js";
import { ToolError } from "../base/tool-error.js";
import { STAGES } from "../core/stages.js";
import type { Job } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { emptyRecycleBins } from "../records/recycle-bin.js";
import { proxied } from "../services/outgoing.js";
import { removeRates } from "../store/dialects/sqlite-rates.js";
import { sweepDrafts } from "../store/drafts.js";
import { claimDataFolder } from "../store/host-lock.js";
import { migrate } from "../store/migrations/migrate.js";
import type { Store } from "../store/store.js";
import { describeFailure } from "../store/store.js";
import { checkSources } from "./check-sources.js";
import { checkConfig, readConfig } from "./config.js";
import type { Host, Surroundings } from "./host.js";
import { startJobs } from "./jobs.js";
import { openHost } from "./open-host.js";

/** Long enough for a command that has the store to itself to finish. */
const CLAIM_WAIT_MS = 3000;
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
  checkConfig(server, replaced?.env ?? process.env);
  sweepDrafts(site.data);
  // Without a pipe or an embedded store there is nothing in the folder, so replicas may name the same one.
  const release = site.database && !server.catalogue.pipe ? () => {} : claimDataFolder(site.data, CLAIM_WAIT_MS);
  if (!release) {
    throw new ToolError("conflict", `Another host is already running on ${site.data}. Stop it, or use another --data.`);
  }
  const prepare = (store: Store) => migrate(store, server, { site }).then(() => resuspendTokens({ store, server }));
  if (replaced?.isShared && !site.database) removeRates(site.data);
  const host = await openConnected(server, site, prepare, replaced, survey).catch((error) => {
    release();
    throw error;
  });

  const stopJobs = startJobs(host, [
    { everyMs: BIN_INTERVAL_MS, run: () => emptyRecycleBins(host.recordStore) },
    ...(server.extension?.jobs ?? []).map(
      (job): Job<Host> => ({ ...job, run: (_, signal) => job.run(host.extensionContext(), signal) }),
    ),
  ]);

  return {
    host,
    async stop() {
      await stopJobs();
      await host.close();
      if (replaced?.isShared && !site.database) removeRates(site.data);
      release();
    },
  };
}

/** What only the first process of a server does before it serves. */
async function survey(host: Host): Promise<void> {
  const { store, log } = host;
  await store.dialect.textIndex?.complete?.(store.writer).catch((error) => {
    log("warn", `Search will read rows in order, since its index could not be made: ${describeFailure(store, error)}`);
  });
  await checkSources(host);
}

/** Opens the data that another process has started to serve, and goes on holding. */
export function joinHost(server: ServerDefinition, site: Site): Promise<Host> {
  return openConnected(server, site, async () => {}, { isShared: true });
}

async function openConnected(
  server: ServerDefinition,
  site: Site,
  prepare: (store: Store) => Promise<void>,
  replaced: Partial<Surroundings> = {},
  check?: (host: Host) => Promise<void>,
): Promise<Host> {
  const stages = server.policy.oauth?.scopes && { stages: askingForScopes(replaced.stages ?? STAGES) };
  const host = await openHost(server, site, prepare, { ...replaced, ...stages });
  try {
    const { env = process.env, fetch = proxied(env) } = replaced;
    const { values } = readConfig(server, env);
    host.callers.provider = await openProvider(server, values, { fetch, log: host.log, now: host.now });
    await check?.(host);
    return host;
  } catch (error) {
    await host.close();
    throw error;
  }
}
