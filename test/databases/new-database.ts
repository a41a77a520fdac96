import { inject } from "vitest";
import { createDatabase, DEPLOYED, type Setup } from "./servers.js";

export { DEPLOYED, KINDS } from "./servers.js";

/** For what a pooler or TLS could change. The suites that loop over `KINDS` cover MySQL without TLS. */
export const SETUPS = ["postgres", ...DEPLOYED] as const;

/** The URL of an empty database, for `--database`. */
export const newDatabase = (setup: Setup) => createDatabase(inject("databases")[setup]);
