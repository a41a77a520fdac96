import type { KeyObject } from "node:crypto";
import type { RecordDefinition } from "../definition/record.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Tool } from "../definition/tool.js";
import type { Guards } from "../guards/guards.js";
import type { Log } from "../log.js";
import type { Config, Environment } from "../services/config.js";
import type { RateWindows } from "../store/rate-windows.js";
import type { Store } from "../store/store.js";
import type { Vault } from "../vault/vault.js";

/** Where a server keeps its data, and how its owner reaches it. */
export interface Site {
  /** An absolute path. */
  readonly data: string;
  /** The URL of a PostgreSQL or MySQL database, which then holds the store in place of the data folder. */
  readonly database?: string;
  /** Those of the extension's flags that were given. */
  readonly flags: Readonly<Record<string, boolean | undefined>>;
  /** The program and the arguments that start this server's command line. */
  readonly launcher: readonly string[];
  /** Spells a command of this server, for a message that says what to run. */
  commandLine(words: string): string;
}

/** What a served process takes from the machine, and a test replaces. No flag or variable reaches these. */
export interface Surroundings {
  readonly guards: Guards;
  readonly log: Log;
  readonly approvalWaitMs: number;
  readonly env: Environment;
  /** What an external tool calls out through. */
  readonly fetch: typeof fetch;
  now(): Date;
}

/** A server with its data open: all that the pipeline, the transports and the commands share. */
export interface Host extends Site, Surroundings {
  readonly server: ServerDefinition;
  readonly tools: ReadonlyMap<string, Tool>;
  readonly records: ReadonlyMap<string, RecordDefinition>;
  readonly config: Config;
  readonly store: Store;
  readonly vault: Vault;
  readonly rates: RateWindows;
  /** Signs cursors. It is in the store, so a cursor outlives a restart. */
  readonly cursorKey: KeyObject;
}
