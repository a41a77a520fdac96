import type * as Sdk from "@modelcontextprotocol/server";
import type { Revision } from "../definition/catalogue.js";

/** Revisions up to 2025-11-25 begin with `initialize`. Later ones carry the version in each request. */
export type Era = "handshake" | "stateless";

/** The only revision that has batches, and the last in which HTTP requests need not name theirs. */
export const BATCHING_REVISION: Revision = "2025-03-26";

/** The keys of `_meta` that stand in for a handshake. Only their types are the SDK's: loading it would slow each start. */
export const META: {
  readonly version: typeof Sdk.PROTOCOL_VERSION_META_KEY;
  readonly capabilities: typeof Sdk.CLIENT_CAPABILITIES_META_KEY;
  readonly client: typeof Sdk.CLIENT_INFO_META_KEY;
  readonly server: typeof Sdk.SERVER_INFO_META_KEY;
} = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  client: "io.modelcontextprotocol/clientInfo",
  server: "io.modelcontextprotocol/serverInfo",
};

export function eraOf(revision: string): Era {
  return revision >= "2026-07-28" ? "stateless" : "handshake";
}

export function inEra(revisions: readonly Revision[], era: Era): Revision[] {
  return revisions.filter((revision) => eraOf(revision) === era);
}

export function has(revisions: readonly Revision[], named: unknown): named is Revision {
  return revisions.includes(named as Revision);
}

/** What an `initialize` that asks for `wanted` agrees on. */
export function agreedRevision(revisions: readonly Revision[], wanted: unknown): Revision {
  const served = inEra(revisions, "handshake");
  return has(served, wanted) ? wanted : (served.at(-1) as Revision);
}
