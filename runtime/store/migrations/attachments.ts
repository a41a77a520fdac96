import { sql } from "kysely";
import { ToolError } from "../../base/tool-error.js";
import { tableOf } from "../layout.js";
import type { Attachment, Dialect } from "../store.js";
import type { Database } from "../tables.js";
import { columnChanges, columnsOf } from "./columns.js";
import { indexNames } from "./indexes.js";
import type { Change, Plan } from "./plan.js";
import type { StoredRecord } from "./shape.js";

/** A definition is not parsed, so a word that only looks like the name counts too. */
const mentions = ({ text }: Attachment, name: string): boolean =>
  text.toLowerCase().split(/\W+/).includes(name.toLowerCase());

/** What others have put on a record's table, or pointed at it. */
async function attachedTo(db: Database, dialect: Dialect, record: StoredRecord): Promise<Attachment[]> {
  const [table, ours] = [tableOf(record), indexNames(record)];
  const found = await dialect.attachments(db, table);
  return found.filter((each) => !ours.includes(each.name) && (each.isOnTable || mentions(each, table)));
}

export async function dropAttached(
  db: Database,
  dialect: Dialect,
  records: readonly StoredRecord[],
  names: readonly string[],
): Promise<void> {
  for (const record of names.length > 0 ? records : []) {
    for (const { name, drop } of await attachedTo(db, dialect, record)) {
      if (drop && names.includes(name)) await sql.raw(drop).execute(db);
    }
  }
}

/** Throws if the plan would break something that is not ours, unless a migration `drops` it first. */
export async function checkAttachments(
  db: Database,
  dialect: Dialect,
  { created, changed, removed }: Plan,
  { drops, rewritten }: { readonly drops: readonly string[]; readonly rewritten: ReadonlySet<string> },
): Promise<void> {
  const staying = async (record: StoredRecord): Promise<Attachment[]> =>
    (await attachedTo(db, dialect, record)).filter(({ name, drop }) => !(drop && drops.includes(name)));
  const obstacles: string[] = [];
  for (const old of removed) {
    for (const { kind, name, isOnTable } of await staying(old)) {
      if (!isOnTable) obstacles.push(`the ${kind} ${name} needs the table ${tableOf(old)}, which would go`);
    }
  }
  for (const change of changed) {
    obstacles.push(...broken(dialect, change, await staying(change.source)), ...(await clashes(db, dialect, change)));
    const table = tableOf(change.source);
    for (const { name, canPause } of rewritten.has(change.record.name) ? await dialect.updateTriggers(db, table) : []) {
      if (!canPause && !drops.includes(name)) obstacles.push(`the trigger ${name} is another user's, and would fire`);
    }
  }
  const ours = [...removed, ...changed.map(({ source }) => source)].map(tableOf);
  for (const table of [...created, ...changed.map(({ record }) => record)].map(tableOf)) {
    if (!ours.includes(table) && (await dialect.hasTable(db, table))) obstacles.push(`the name ${table} is taken`);
  }
  if (obstacles.length === 0) return;
  throw new ToolError(
    "conflict",
    `The tables cannot be changed for this spec: ${[...new Set(obstacles)].join("; ")}. The store is as it was. ` +
      "Give the extension a new migration whose `drops` names each index, trigger, view or constraint, and whose " +
      "`up` makes it anew if it is still wanted, and empty the `up` that first made it. " +
      "Anything else must be renamed or removed in the database itself.",
  );
}

function broken(dialect: Dialect, { source, record }: Change, attached: readonly Attachment[]): string[] {
  const { kept, going } = columnChanges(dialect, source, record);
  const renamed = [...kept, [tableOf(source), tableOf(record)] as const].flatMap(([from, to]) =>
    from === to ? [] : from,
  );
  return attached.flatMap((each) => {
    const uses = (names: Iterable<string>, fate: string): string[] =>
      [...names]
        .filter((name) => mentions(each, name))
        .map((name) => `the ${each.kind} ${each.name} uses ${name}, ${fate}`);
    return [
      ...uses(going.keys(), `a column of ${tableOf(source)} that would go or change its type`),
      ...uses(each.followsRenames ? [] : renamed, "which would be renamed"),
    ];
  });
}

async function clashes(db: Database, dialect: Dialect, { source, record }: Change): Promise<string[]> {
  const [before, wanted] = [columnsOf(source), [...columnsOf(record).keys()].map((name) => name.toLowerCase())];
  return (await dialect.columnsOf(db, tableOf(source)))
    .filter((name) => !before.has(name) && wanted.includes(name.toLowerCase()))
    .map((name) => `the column ${name} of ${tableOf(source)} is not the spec's, and a field would take its name`);
}
