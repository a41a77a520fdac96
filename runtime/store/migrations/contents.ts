import type { ServerDefinition } from "../../definition/server.js";
import { readMeta } from "../meta.js";
import type { Dialect, Trigger } from "../store.js";
import type { Database } from "../tables.js";
import { type StoredRecord, storedRecord } from "./shape.js";
import { SYSTEM_STEPS } from "./system.js";
import type { TableSecret } from "./table-secrets.js";

/** What a store holds, as it says of itself. */
interface Contents {
  readonly format: number;
  readonly records: readonly StoredRecord[];
  readonly migrations: readonly string[];
  readonly indexed: readonly string[];
}

/** How far the records' tables have been changed. */
export interface Making {
  readonly records: readonly StoredRecord[];
  readonly stepsDone: number;
  /** The records of which a row must be written anew. */
  readonly rewritten: readonly string[];
  /** The triggers that must not fire meanwhile, and how to bring them back. */
  readonly paused: readonly Trigger[];
}

export interface Stored extends Contents {
  /** The server's version at the last migration. A version that changed no table can be rolled back freely. */
  readonly version: string;
  /** Format 1 noted only the records here, so it leaves alone what it could not finish. */
  readonly making?: Making | StoredRecord[];
  /** From format 1 too: the records whose old tables are still there. */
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

/** They are kept apart from the contents, which a release of format 1 must still find to be its own. */
export async function readTableSecrets(db: Database, { format }: Contents): Promise<TableSecret[]> {
  return JSON.parse((format > 0 && (await readMeta(db, "tableSecrets"))) || "[]");
}
