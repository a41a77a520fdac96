import type { RecordDefinition } from "../../definition/record.js";
import type { ServerDefinition } from "../../definition/server.js";
import { hasSecrets, secretsIn } from "../../guards/mask.js";
import { searchTexts } from "../../guards/search-texts.js";
import { testedFields } from "../../schema/condition.js";
import { fieldsOf, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { uses } from "../../schema/walk.js";
import { searchForm } from "../../text/search-form.js";
import { decodeFields, keyColumn, tableOf } from "../layout.js";
import { longFields } from "../light-rows.js";
import { indexRow, textTable } from "../search-index.js";
import type { Dialect } from "../store.js";
import { anyTables, type Database } from "../tables.js";
import { rowsOf } from "./rows-of.js";
import { revisionOf, shapeOf } from "./shape.js";
import { unmaskedPaths } from "./unmasked.js";

/** All that a store remembers of a `table:` record is its columns that hold secrets. */
export interface TableSecret {
  readonly record: string;
  readonly table: string;
  readonly keys: readonly string[];
  readonly column: string;
  /** That column, and those that its conditions test. */
  readonly fields: Schema;
  readonly looksLike?: number;
}

function around({ fields: { properties = {} } }: RecordDefinition, column: string): Schema {
  const names = [column, ...testedFields(own(properties, column)?.secret)];
  return shapeOf({ type: "object", properties: pick(properties, names) as Schema["properties"] });
}

/** One in the store whose columns have its fields' names. What others hold is no business of the store's. */
function isPlainTable({ table, keys, fields }: RecordDefinition): boolean {
  return table !== undefined && !table.source && !table.schema && !keys && !uses(fields, "column");
}

function declaredBy(record: RecordDefinition): TableSecret[] {
  if (!isPlainTable(record)) return [];
  const [table, keys] = [tableOf(record), [record.table?.ownerField ?? [], keyColumn(record)].flat()];
  return fieldsOf(record.fields).flatMap(([column, field]) => {
    if (!field.secret && !hasSecrets(field)) return [];
    const fields = around(record, column);
    return { record: record.name, table, keys, column, fields, ...revisionOf(fields) };
  });
}

function without(secrets: readonly TableSecret[], others: readonly TableSecret[]): TableSecret[] {
  const known = new Set(others.map((other) => JSON.stringify(other)));
  return secrets.filter((secret) => !known.has(JSON.stringify(secret)));
}

/** The records that would give this column's values. */
function readersOf({ record, table, column }: TableSecret, { records }: ServerDefinition): RecordDefinition[] {
  return records.filter(
    (each) =>
      isPlainTable(each) && (each.name === record || each.table?.name === table) && own(each.fields.properties, column),
  );
}

/** A secret that no record reads stays remembered, since its column outlives the field and a later spec may name it. */
export function secretChanges(
  stored: readonly TableSecret[],
  server: ServerDefinition,
): Record<"added" | "replaced" | "next", TableSecret[]> {
  const declared = server.records.flatMap(declaredBy);
  const added = without(declared, stored);
  const replaced = without(stored, declared).filter((secret) => readersOf(secret, server).length > 0);
  return { added, replaced, next: [...without(stored, replaced), ...added] };
}

export function hasSameSecrets(stored: readonly TableSecret[], server: ServerDefinition): boolean {
  const { added, replaced } = secretChanges(stored, server);
  return added.length + replaced.length === 0;
}

/** The extension's migrations have yet to run, so the table or some of these columns may not be there. */
async function* rowsWith(db: Database, dialect: Dialect, secret: TableSecret, fields: Schema): AsyncGenerator<Values> {
  const { table, keys, column } = secret;
  const present = await dialect.columnsOf(db, table);
  if (![column, ...keys].every((name) => present.includes(name))) return;
  const names = [secret.fields, fields].flatMap((each) => Object.keys(each.properties ?? {}));
  const columns = names.filter((name) => present.includes(name));
  yield* rowsOf(db, dialect, { table, keys, columns, long: longFields(fields) });
}

export async function findUnmasked(
  db: Database,
  dialect: Dialect,
  replaced: readonly TableSecret[],
  server: ServerDefinition,
): Promise<Set<string>> {
  const found = new Set<string>();
  for (const secret of replaced) {
    for (const record of readersOf(secret, server)) {
      const [{ name }, fields] = [record, around(record, secret.column)];
      for await (const row of rowsWith(db, dialect, secret, fields)) {
        const was = { fields: secret.fields, values: decodeFields({ name, fields: secret.fields }, row) };
        // The column is read by the type that it was written with.
        const tested = decodeFields({ name, fields }, { ...row, [secret.column]: null });
        const now = { fields, values: { ...tested, ...pick(was.values, [secret.column]) } };
        for (const path of unmaskedPaths(was, now, record.name)) found.add(path);
      }
    }
  }
  return found;
}

/** The extension chose each row's search texts, so only those that hold one of its secrets are replaced. */
export async function unindexSecrets(
  db: Database,
  dialect: Dialect,
  secret: TableSecret,
  record: RecordDefinition,
): Promise<void> {
  const texts = anyTables(db).selectFrom(textTable(record.name)).select("text");
  for await (const row of rowsWith(db, dialect, secret, record.fields)) {
    const [id, values] = [String(row[secret.keys.at(-1) as string]), decodeFields(record, row)];
    const secrets = secretsIn(secret.fields, values).filter(Boolean).map(searchForm);
    const indexed = secrets.length > 0 ? await texts.where("id", "=", id).executeTakeFirst() : undefined;
    if (indexed && secrets.some((each) => String(indexed.text).includes(each))) {
      await indexRow(db, record.name, id, searchTexts(record.fields, values));
    }
  }
}
