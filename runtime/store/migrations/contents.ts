import type { ServerDefinition } from "../../definition/server.js";
import { readMeta } from "../meta.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import { type StoredRecord, storedRecord } from "./shape.js";
import { SYSTEM_STEPS } from "./system.js";

/** What a store holds, as it says of itself. */
interface Contents {
  readonly format: number;
  readonly records: readonly StoredRecord[];
  readonly migrations: readonly string[];
  readonly indexed: readonly string[];
}

export interface Stored extends Contents {
  /** The server's version at the last migration. A version that changed no table can be rolled back freely. */
  readonly version: string;
  /** While tables are being made: the records that they are for. */
  readonly making?: readonly StoredRecord[];
  /** Once they are made: the records whose old tables are still there. */
  readonly aside?: readonly StoredRecord[];
}

const EMPTY: Stored = { format: 0, records: [], migrations: [], indexed: [], version: "0.0.0" };

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function contentsOf({ records, extension }: ServerDefinition): Contents {
  return {
    format: SYSTEM_STEPS.length,
    records: records.filter((record) => !record.table).map(storedRecord),
    migrations: (extension?.migrations ?? []).map(({ name }) => name),
    indexed: extension?.indexed ?? [],
  };
}

export async function readStored(db: Database, dialect: Dialect): Promise<Stored> {
  const text = (await dialect.hasTable(db, "tw_meta")) ? await readMeta(db, "contents") : undefined;
  return text === undefined ? EMPTY : JSON.parse(text);
}
