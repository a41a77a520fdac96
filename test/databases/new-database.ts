import { inject } from "vitest";
import { createDatabase, type Kind } from "./servers.js";

export { KINDS } from "./servers.js";

/** The URL of an empty database, for `--database`. */
export const newDatabase = (kind: Kind) => createDatabase(inject("databases")[kind]);
