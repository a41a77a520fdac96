export type Revision = "2024-11-05" | "2025-03-26" | "2025-06-18" | "2025-11-25" | "2026-07-28";

/** A tool as `tools/list` publishes it. */
export interface ListedTool {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly inputSchema: object;
  readonly outputSchema?: object;
  readonly annotations: {
    readonly readOnlyHint?: boolean;
    readonly destructiveHint?: boolean;
    readonly idempotentHint?: boolean;
    readonly openWorldHint?: boolean;
  };
}

/** What a server says of itself. It is plain data, so that the front end needs nothing else. */
export interface Catalogue {
  readonly name: string;
  /** The name of the server's command and of its default data folder. */
  readonly command: string;
  readonly version: string;
  readonly instructions?: string;
  /** Arguments that clients add of their own, and that are dropped. Unset, it is the runtime's list. */
  readonly ignoredArguments?: readonly string[];
  readonly http?: {
    readonly protocols: readonly Revision[];
    readonly path: string;
    readonly maxBodyBytes: number;
    readonly allowedOrigins: readonly string[];
    /** Refuses a request whose `Accept` does not cover both JSON and an event stream. */
    readonly strictAccept?: boolean;
  };
  readonly pipe?: { readonly protocols: readonly Revision[]; readonly tokenEnv: string };
  /** Clients are shown three tools, with which they find and call these. */
  readonly isSearched?: boolean;
  readonly tools: readonly ListedTool[];
}
