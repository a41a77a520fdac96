import type { Values } from "../schema/schema.js";
import { own } from "../schema/schema.js";

export type DatabaseKind = "postgres" | "mysql" | "sqlite";

/** A text that the spec states, or the name of the setting of `server.config` that holds it. */
export type Setting = string | { readonly config: string };

/** A database that is someone else's. Nothing is ever created or altered in it. */
export interface SourceDefinition {
  readonly kind: DatabaseKind;
  readonly url: Setting;
  readonly readOnly?: boolean;
}

export function settingOf(setting: Setting, config: Readonly<Values>): string | undefined {
  const value = typeof setting === "string" ? setting : own(config, setting.config);
  return value === undefined ? undefined : String(value);
}

/** What a `sql` tool asks. */
export interface Query {
  readonly text: string;
  /** Without one, it is asked of the server's own store. */
  readonly source?: string;
  /** The file and line of the spec. */
  readonly at: string;
  readonly maxRows: number;
  readonly one?: boolean;
}
