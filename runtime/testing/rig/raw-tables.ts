import type { RawBuilder } from "kysely";
import { sql } from "kysely";
import { Refusal } from "../../command-line/program.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { DatabaseKind } from "../../definition/source.js";
import type { Host } from "../../host/host.js";
import type { Id } from "../../policy/keys.js";
import { idIn, isSortable, keyValues } from "../../policy/keys.js";
import { placingFields, rowOf, whole } from "../../records/row.js";
import type { Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import type { FoundTable } from "../../sources/catalogue.js";
import { fullName } from "../../sources/catalogue.js";
import { Source } from "../../sources/source.js";
import type { Table } from "../../sources/table.js";
import type { Place } from "../../sources/table-writes.js";
import { deleteFrom, insertInto, updateIn } from "../../sources/table-writes.js";
import { Tables } from "../../sources/tables.js";
import { ownerColumn } from "../../store/layout.js";
import type { Database, Rows } from "../../store/tables.js";
import { anyTables } from "../../store/tables.js";
import type { Tested } from "../tested.js";
import { isWriting } from "../tested.js";
import type { RawRow } from "./rows.js";
import type { ScratchSource } from "./scratch-source.js";

/** Keeps foreign keys, and where it can triggers, out of the way for one transaction. */
const UNCHECKED: Readonly<Record<DatabaseKind, readonly [before: string, after?: string]>> = {
  postgres: ["set local session_replication_role = replica"],
  mysql: ["set foreign_key_checks = 0", "set foreign_key_checks = 1"],
  sqlite: ["pragma defer_foreign_keys = on"],
};

interface Copy {
  readonly table: RawBuilder<unknown>;
  readonly copy: RawBuilder<unknown>;
  readonly columns: readonly string[];
}

/** The suite's own way to the rows of `table:` records, past every guard. */
export class RawTables {
  readonly #sources: ReadonlyMap<string, Source>;
  readonly #tables: Tables;
  /** For each source and for the store, the planted rows of each table. */
  readonly #copies = new Map<string | undefined, Map<string, Copy>>();

  constructor(
    private readonly host: Host,
    private readonly tested: Tested,
    scratches: ReadonlyMap<string, ScratchSource>,
  ) {
    const log = (): void => {};
    this.#sources = new Map(
      [...scratches].map(([name, { kind, open }]) => [name, new Source({ name, kind, open, log })]),
    );
    this.#tables = new Tables({
      store: host.store,
      server: { ...host.server, records: tested.records },
      sources: this.#sources,
      log,
    });
  }

  async tableOf(record: RecordDefinition): Promise<Table> {
    const { source } = record.table ?? {};
    await this.#tables.read(source, this.#reader(source));
    const misfits = this.#tables.misfitsOf(record);
    if (source && misfits.length > 0)
      throw new Refusal(`The record ${record.name} does not fit its testSchema: ${misfits.join("; ")}.`);
    return this.#tables.of(record);
  }

  async rowsOf(record: RecordDefinition): Promise<RawRow[]> {
    const { view, found } = await this.tableOf(record);
    const first = this.tested.records.find(
      ({ table }) => table?.source === record.table?.source && table?.name === record.table?.name,
    );
    const isWritten = this.tested.tools.some((tool) => isWriting(tool) && tool.records.includes(record));
    const isDerived = !isWritten && (found.isView || first !== record);
    const all = anyTables(this.#reader(record.table?.source)).selectFrom(view.as("found")) as Rows;
    const seen = new Map<string, number>();
    return (await whole(all, record).execute()).map((columns) => {
      const { id, fields } = rowOf({ ...this.host.recordStore, tables: this.#tables }, record, columns);
      const account = record.owned ? String(columns[ownerColumn(record)]) : undefined;
      const row = {
        record,
        id,
        account,
        isDeleted: false,
        values: { ...fields, ...keyValues(record, id) },
        columns,
        isDerived,
      };
      if (record.keys?.length !== 0) return row;
      const text = JSON.stringify(columns);
      seen.set(text, (seen.get(text) ?? 0) + 1);
      return { ...row, id: `${text} ${seen.get(text)}` };
    });
  }

  /** Gives the new row's id. It throws if the table refuses. */
  async insert(record: RecordDefinition, values: Values): Promise<Id> {
    const table = await this.tableOf(record);
    return idIn(record, await this.#change(record.table?.source, (db) => insertInto(table, db, values)));
  }

  /** A view takes no change, and a table may refuse one. The row is then left as it is. */
  async overwrite({ record, columns, values }: RawRow, changes: Values): Promise<void> {
    const [table, placing] = [await this.tableOf(record), placingFields(record)];
    const changed = Object.entries(changes).filter(
      ([name, value]) => !placing.includes(name) && value !== own(values, name),
    );
    await this.#change(record.table?.source, (db) =>
      updateIn(table, db, this.#placeOf(table, columns), Object.fromEntries(changed)),
    ).catch(() => {});
  }

  async erase({ record, columns }: RawRow): Promise<void> {
    const table = await this.tableOf(record);
    await this.#change(record.table?.source, (db) => deleteFrom(table, db, this.#placeOf(table, columns))).catch(
      () => {},
    );
  }

  /** Copies every table as it now is, for `restore`. */
  async keep(): Promise<void> {
    for (const source of new Set(this.tested.records.flatMap(({ table }) => (table ? [table.source] : [])))) {
      const records = this.tested.records.filter(({ table }) => table && table.source === source);
      const tables = await Promise.all(records.map((record) => this.tableOf(record)));
      const isWhole = this.tested.sources[source ?? ""]?.testSchema !== undefined;
      const others = isWhole ? await (tables[0] as Table).kind.catalogue(this.#reader(source)) : [];
      const isOurs = ({ schema, isOnPath }: FoundTable) =>
        tables[0]?.kind.name !== "mysql" || isOnPath || tables.some(({ found }) => found.schema === schema);
      const copies = new Map<string, Copy>();
      for (const found of [...others.filter(isOurs), ...tables.map((table) => table.found)]) {
        if (copies.has(fullName(found)) || (found.isView && source !== undefined)) continue;
        const [table, copy] = [sql.id(...[found.schema ?? [], found.name].flat()), sql.id(`tw_planted_${copies.size}`)];
        await this.#change(source, (db) => sql`create table ${copy} as select * from ${table}`.execute(db));
        copies.set(fullName(found), {
          table,
          copy,
          columns: found.columns.flatMap(({ name, isComputed }) => (isComputed ? [] : name)),
        });
      }
      this.#copies.set(source, copies);
    }
  }

  /** Puts back the planted rows of these records. Tables that the suite did not make may have changed one another. */
  async restore(records: readonly RecordDefinition[]): Promise<void> {
    for (const [source, copies] of this.#copies) {
      const tables = await Promise.all(
        records.filter(({ table }) => table?.source === source).map((record) => this.tableOf(record)),
      );
      if (!tables[0]) continue;
      const isWhole = this.tested.sources[source ?? ""]?.testSchema !== undefined;
      const changed = [...copies].flatMap(([name, copy]) =>
        isWhole || tables.some(({ found }) => fullName(found) === name) ? copy : [],
      );
      const overriding = sql.raw(tables[0].kind.name === "postgres" ? "overriding system value" : "");
      await this.#change(source, async (db) => {
        for (const { table } of changed) await sql`delete from ${table}`.execute(db);
        for (const { table, copy, columns } of changed) {
          const names = sql.join(columns.map((name) => sql.id(name)));
          await sql`insert into ${table} (${names}) ${overriding} select ${names} from ${copy}`.execute(db);
        }
      });
    }
  }

  close(): void {
    for (const source of this.#sources.values()) source.close();
  }

  /** A row without a key is known by all that can be compared. */
  #placeOf({ record }: Table, columns: Values): Place {
    const sortable = fieldsOf(record.fields).flatMap(([name, field]) =>
      isSortable(field) && columns[name] !== null ? name : [],
    );
    return pick(columns, record.keys?.length === 0 ? sortable : placingFields(record));
  }

  #reader(source: string | undefined): Database {
    return this.#sources.get(source ?? "")?.session().db ?? this.host.store.reader;
  }

  async #change<T>(name: string | undefined, change: (db: Database) => Promise<T>): Promise<T> {
    const source = this.#sources.get(name ?? "");
    if (!source) return this.host.store.writer.transaction().execute(change);
    const [before, after] = this.tested.sources[name ?? ""]?.testSchema ? UNCHECKED[source.kind.name] : [];
    const session = source.session();
    try {
      await session.begin();
      if (before) await sql.raw(before).execute(session.db);
      const result = await change(session.db).finally(() => after && sql.raw(after).execute(session.db));
      await session.commit();
      return result;
    } finally {
      session.abandon();
    }
  }
}
