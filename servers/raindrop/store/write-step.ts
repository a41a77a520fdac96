import { setImmediate } from "node:timers/promises";
import type { ExtensionContext, Transaction } from "toolwright/runtime";
import { type Database, tables } from "./tables.js";

/**
 * One short transaction. SQLite's driver never waits, so without a pause before each, a run of them would keep the
 * server from answering calls.
 */
export async function writeStep<T>(
  context: ExtensionContext,
  step: (db: Database, transaction: Transaction) => Promise<T>,
): Promise<T> {
  await setImmediate();
  return context.write((transaction) => step(tables(transaction.db), transaction));
}
