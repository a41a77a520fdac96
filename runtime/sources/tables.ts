import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Keeper } from "../store/fit.js";
import type { Database } from "../store/tables.js";
import type { FoundTable, TableName } from "./catalogue.js";
import { findTable, fullName } from "./catalogue.js";
import type { Kind } from "./kind.js";
import { KINDS } from "./kind.js";
import type { Source } from "./source.js";
import { Table } from "./table.js";

interface Reading {
  readonly kind: Kind;
  readonly found: readonly FoundTable[];
  readonly tables: WeakMap<RecordDefinition, Table | undefined>;
  /** The source's count of upsets when it was read. */
  upsets: number;
}

interface Parts extends Keeper {
  readonly sources: ReadonlyMap<string, Source>;
  readonly log: Log;
}

/** The tables of a server's `table:` records. Each database's catalogue is read when first needed, and after a failure. */
export class Tables {
  readonly #readings = new Map<string | undefined, Reading>();

  constructor(private readonly parts: Parts) {}

  /** Makes sure that `of` knows the tables of one source, or of the store. */
  async read(source: string | undefined, db: Database): Promise<void> {
    const { server, store, sources } = this.parts;
    const { upsets = 0, kind: known } = (source === undefined ? undefined : sources.get(source)) ?? {};
    if (this.#readings.get(source)?.upsets === upsets) return;
    const kind = known ?? (await KINDS[store.dialect.name]());
    const names = server.records.flatMap(({ table }) => (table && table.source === source ? table.name : []));
    const found = names.length > 0 ? await kind.catalogue(db, [...new Set(names)]) : [];
    this.#readings.set(source, { kind, found, upsets, tables: new WeakMap() });
  }

  /** Every way in which the record and its table differ. */
  misfitsOf(record: RecordDefinition): readonly string[] {
    return (
      this.#find(record)?.misfits ?? [
        `there is no table or view ${fullName(record.table as TableName)} that this user can see`,
      ]
    );
  }

  /** A table in the store is its extension's, and is used as far as it goes. */
  of(record: RecordDefinition): Table {
    const [table, source] = [this.#find(record), record.table?.source];
    if (table && (table.misfits.length === 0 || source === undefined)) return table;
    // Someone may be mending it.
    Object.assign(this.#readings.get(source) ?? {}, { upsets: -1 });
    this.parts.log("error", `The record ${record.name}: ${this.misfitsOf(record).join("; ")}.`);
    throw new ToolError(
      "unavailable",
      `The table of ${record.name} does not fit the spec. The server's log has the cause.`,
    );
  }

  #find(record: RecordDefinition): Table | undefined {
    const { kind, found, tables } = this.#readings.get(record.table?.source) as Reading;
    if (!tables.has(record)) {
      const table = findTable(found, record.table as TableName, kind.isCaseBlind);
      tables.set(record, table && new Table(kind, record, table));
    }
    return tables.get(record);
  }
}
