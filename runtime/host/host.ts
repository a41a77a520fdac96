import type { Watchers } from "../access/audit/audit-log.js";
import type { ToolOperation } from "../actions/open-tool.js";
import type { Log } from "../base/log.js";
import type { CommandParts } from "../commands/server-command.js";
import type { ConsoleParts } from "../console/parts.js";
import type { Ports } from "../core/ports.js";
import type { Stages } from "../core/stages.js";
import type { PipeHost } from "../mcp/pipe/listen.js";
import type { RowGuards } from "../records/row-guards.js";
import type { RequestGuards } from "../services/request-guards.js";
import type { Redirect } from "../sources/sources.js";
import type { RateWindows } from "../store/rate-windows.js";
import type { Environment } from "./config.js";

/** What a served process takes from the machine, and a test replaces. No flag or variable reaches a guard. */
export interface Surroundings {
  /** Workers serve the same data. */
  readonly isShared: boolean;
  readonly stages: Stages;
  readonly rowGuards: RowGuards;
  readonly requestGuards: RequestGuards;
  ports(real: Ports): Partial<Ports>;
  readonly log: Log;
  readonly approvalWaitMs: number;
  readonly env: Environment;
  readonly fetch: typeof fetch;
  readonly redirect: Redirect;
  now(): Date;
}

/** A server with its data open. Only the wiring knows this whole: each part below names the few members that it uses. */
export interface Host extends PipeHost, ConsoleParts, CommandParts {
  readonly tools: ReadonlyMap<string, ToolOperation>;
  readonly rates: RateWindows;
  readonly watchers: Watchers;
  /** Closes the store and the sources. */
  close(): Promise<void>;
}
