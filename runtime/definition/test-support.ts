import type { ExtensionContext } from "./extension.js";

/** What the conformance suite needs from an extension. A served process never calls it. */
export interface TestSupport {
  /** Stores rows of the records that no tool creates, for each of these accounts. */
  seed?(context: ExtensionContext, accounts: readonly string[]): Promise<void>;
  /** Stands in for `context.fetch`, so that no real service is fuzzed. */
  readonly fetch?: typeof fetch;
  /** Values for the variables of `server.config`, where made-up ones will not do. The real ones are never read. */
  readonly env?: Readonly<Record<string, string>>;
}
