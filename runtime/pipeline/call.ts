import type { Cell } from "../definition/policy.js";
import type { Tool } from "../definition/tool.js";
import type { Grants } from "../guards/authorize.js";
import type { Access } from "../records/access.js";

/** Whoever was admitted: an HTTP token's holder, or a pipe client. */
export interface Caller {
  /** For the audit log. */
  readonly name: string;
  readonly account: string;
  readonly role: string;
  readonly cells: ReadonlySet<Cell>;
  /** What the extension's `identify` knows of the caller. */
  readonly claims?: Readonly<Record<string, unknown>>;
}

/** One authorized call, as its handler sees it. */
export interface Call extends Access {
  readonly caller: Caller;
  readonly tool: Tool;
  readonly grants: Grants;
  /** Its signal is aborted at the time limit. Making one costs as much as a query, so it waits until it is asked for. */
  readonly limit: { readonly signal: AbortSignal };
}
