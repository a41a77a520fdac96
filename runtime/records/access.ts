import type { KeyObject } from "node:crypto";
import type { Caller } from "../core/caller.js";
import type { Call } from "../core/request.js";
import { newTrace, type Trace } from "../core/trace.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Grants } from "../policy/decide.js";
import type { Source } from "../sources/source.js";
import type { Tables } from "../sources/tables.js";
import { assertFits, type Keeper } from "../store/fit.js";
import type { Store } from "../store/store.js";
import type { Database } from "../store/tables.js";
import { Work } from "../store/work.js";
import { partOf } from "./parts.js";
import type { RowGuards } from "./row-guards.js";

/** The server's records, and all that reading and writing them takes. */
export interface RecordStore extends Keeper {
  readonly named: ReadonlyMap<string, RecordDefinition>;
  readonly freelyAdded: ReadonlySet<string>;
  readonly sources: ReadonlyMap<string, Source>;
  readonly tables: Tables;
  readonly guards: RowGuards;
  /** Signs cursors. It is in the store, so a cursor outlives a restart. */
  cursorKey(): KeyObject;
  now(): Date;
}

/** One account's way to its rows for the length of a call. Whoever holds one has been authorized. */
export interface Access {
  readonly recordStore: RecordStore;
  readonly account: string;
  /** Whom the rules bind. The owner and the server's own code act without one. */
  readonly caller?: Caller;
  readonly grants?: Grants;
  readonly work: Work;
  readonly trace: Trace;
}

/** Runs one step with the access that it is to have. */
export type WithAccess = <T>(step: (access: Access) => Promise<T>) => Promise<T>;

export function accessOf(recordStore: RecordStore, { caller, grants, work, trace }: Call): Access {
  // The pipeline's work is the one that the store gave it.
  return { recordStore, account: caller.account, caller, grants, work: work as Work, trace };
}

/** For use inside a step: the database that has the record's rows. After this, its table is known. */
export async function dbOf({ recordStore, work }: Access, { table }: RecordDefinition): Promise<Database> {
  const db = work.db(table?.source);
  if (table) await recordStore.tables.read(table.source, db);
  return db;
}

export function reading<T>(access: Access, record: RecordDefinition, step: (db: Database) => Promise<T>): Promise<T> {
  return access.work.read(record.table ? () => dbOf(access, record).then(step) : step);
}

/** `id` names the row that it changes. Without one, it makes a row. */
export function writing<T>(
  access: Access,
  record: RecordDefinition,
  id: unknown,
  step: (db: Database) => Promise<T>,
): Promise<T> {
  const destination = { source: record.table?.source, part: partOf(access.account, record, id) };
  return access.work.write(record.table ? () => dbOf(access, record).then(step) : step, destination);
}

/** What differs in the database that has the record's rows. */
export function engineOf(
  { store, sources }: RecordStore,
  { table }: RecordDefinition,
): Pick<Store, "dialect" | "queries"> {
  const source = table?.source === undefined ? undefined : sources.get(table.source);
  return source ? { dialect: source.kind.dialect, queries: source.queries } : store;
}

/** Runs `step` outside the pipeline, and commits its writes unless it throws. */
export async function withAccess<T>(
  recordStore: RecordStore,
  account: string,
  step: (access: Access) => Promise<T>,
): Promise<T> {
  await assertFits(recordStore);
  const work = new Work(recordStore);
  try {
    const result = await step({ recordStore, account, work, trace: newTrace() });
    await work.settle();
    await work.commit();
    return result;
  } catch (error) {
    await work.abandon();
    throw error;
  }
}
