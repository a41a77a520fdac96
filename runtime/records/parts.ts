import type { Needs } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { ServerDefinition } from "../definition/server.js";
import { waysOf } from "../policy/decide.js";
import type { VerbName } from "../policy/verbs.js";
import { fieldsOf } from "../schema/schema.js";
import { NEW_ROWS } from "../store/store.js";
import { normalId } from "./row-filter.js";

// Writes to different parts of a store cannot affect each other, so they need not take turns. A transaction holds one
// part or the whole store, which is why no two can ever wait for each other.

/** The part that a write lies in. Without `id`, the write makes a row. */
export function partOf(account: string, record: RecordDefinition, id?: unknown): string | undefined {
  if (record.table) return undefined;
  if (record.owned) return `account ${account}`;
  if (record.unique?.length) return `record ${record.name}`;
  return id === undefined ? NEW_ROWS : `row ${record.name} ${normalId(record, id)}`;
}

const neededPairs = (tool: Needs): string[][] =>
  waysOf(tool).flatMap(({ needs }) => needs.map((cell) => cell.split(":")));

/** Whether all that a tool writes, and all that its writes depend on, lies in the part of its first write. */
export function writesOnePart({ records }: ServerDefinition, tool: Needs, verb: VerbName): boolean {
  if (verb === "create" || verb === "update") return true;
  const reached = new Set<string | undefined>(neededPairs(tool).map(([, name]) => name));
  if (neededPairs(tool).some(([cell]) => cell === "delete")) {
    for (const name of reached) {
      const isAffected = ({ fields }: RecordDefinition) =>
        fieldsOf(fields).some(([, field]) => field.references === name && field.onDelete);
      for (const record of records.filter(isAffected)) reached.add(record.name);
    }
  }
  return records.every(({ name, owned, table }) => !reached.has(name) || (owned && !table));
}

/** The records whose new rows take no turn: no rule compares them with others, and no handler reads them as it writes. */
export function freelyAdded(server: ServerDefinition): Set<string> {
  const watchers = server.tools.filter(
    (tool) => writesOnePart(server, tool, "handler") && neededPairs(tool).some(([cell]) => cell !== "read"),
  );
  const watched = watchers.flatMap(neededPairs).flatMap(([cell, name]) => (cell === "read" ? name : []));
  const isFree = ({ name, table, unique }: RecordDefinition) => !table && !unique?.length && !watched.includes(name);
  return new Set(server.records.filter(isFree).map(({ name }) => name));
}
