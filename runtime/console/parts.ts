import type { Accounts } from "../access/accounts.js";
import type { Approvals } from "../access/approvals.js";
import type { AuditLog } from "../access/audit/audit-log.js";
import type { Callers } from "../access/callers.js";
import type { Clients } from "../access/clients.js";
import type { Sessions } from "../access/sessions.js";
import type { Switches } from "../access/switches.js";
import type { Tokens } from "../access/tokens.js";
import type { Log } from "../base/log.js";
import type { Pipeline } from "../core/pipeline.js";
import type { ExtensionContext } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { ToolShape } from "../policy/fields.js";
import type { RecordStore } from "../records/access.js";
import type { Store } from "../store/store.js";
import type { Vault } from "../vault/vault.js";

/** What the console works on. */
export interface ConsoleParts {
  readonly server: ServerDefinition;
  readonly site: Site;
  readonly store: Store;
  /** Workers serve the same store. */
  readonly isShared: boolean;
  readonly vault: Vault;
  readonly audit: AuditLog;
  readonly accounts: Accounts;
  readonly tokens: Tokens;
  readonly clients: Clients;
  readonly approvals: Approvals;
  readonly sessions: Sessions;
  readonly switches: Switches;
  readonly callers: Callers;
  readonly pipeline: Pipeline;
  readonly recordStore: RecordStore;
  readonly tools: ReadonlyMap<string, ToolShape>;
  readonly log: Log;
  extensionContext(flags?: ExtensionContext["flags"], signal?: AbortSignal): ExtensionContext;
  now(): Date;
}
