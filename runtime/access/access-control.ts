import type { Log } from "../base/log.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { RateWindows } from "../store/rate-windows.js";
import type { Store } from "../store/store.js";
import type { Vault } from "../vault/vault.js";

/** What the keepers of accounts, tokens, clients and the rest work with. Each names the few that it uses. */
export interface Books {
  readonly server: ServerDefinition;
  readonly site: Site;
  readonly store: Store;
  readonly vault: Vault;
  readonly rates: RateWindows;
  readonly log: Log;
  now(): Date;
}
