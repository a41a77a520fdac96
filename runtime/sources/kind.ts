import type { Expression, Dialect as KyselyDialect } from "kysely";
import type { DatabaseKind } from "../definition/source.js";
import type { Schema } from "../schema/schema.js";
import type { Dialect } from "../store/store.js";
import type { Database } from "../store/tables.js";
import type { ColumnType, FoundTable } from "./catalogue.js";
import type { OpenLink } from "./link-pool.js";

type Sql = Expression<unknown>;

/** The forms in which a column's value is used. */
export interface Forms {
  /** What is read. It has every digit, whatever the driver would make of the type, and is a value of `sorted`. */
  readonly read: Sql;
  /** What rows are sorted and found by, which is the column itself wherever that will do. */
  readonly sorted: Sql;
  /** Its text, compared by code point. */
  readonly exact: Sql;
  /** Where a time may be spelt in many ways: the one spelling of `instant`. */
  readonly instant?: Sql;
}

/** Why a database refused a statement. */
export interface Refused {
  readonly why:
    | ("unique" | "foreign" | "check" | "required" | "value")
    | ("busy" | "slow" | "missing" | "privilege" | "readOnly" | "statement");
  readonly constraint?: string;
  readonly column?: string;
  readonly domain?: string;
  /** What it says of the constraint, if that names columns. */
  readonly expression?: string;
}

/** Where a value stands in a query. */
export interface Binding {
  readonly field: Schema;
  readonly before: string;
  readonly after: string;
}

/** How a value is put into a query. Its SQL is the same whatever the value. */
export interface Binder {
  spell(value: unknown): unknown;
  around(spelt: Sql): Sql;
}

/** All that differs between databases, for tables that Toolwright did not make. */
export interface Kind {
  readonly name: DatabaseKind;
  readonly dialect: Dialect;
  readonly kysely: Omit<KyselyDialect, "createDriver">;
  /** Whether the names of tables and columns match in any case. */
  readonly isCaseBlind: boolean;
  /** Whether the links that its `opener` gives have `readEach`. */
  readonly sharesTrips?: boolean;
  /** The tables of these names, or without them all. */
  catalogue(db: Database, names?: readonly string[]): Promise<FoundTable[]>;
  forms(column: ColumnType, field: Schema, value: Sql): Forms;
  /** Follows a `select` to lock its rows, unless a transaction has the whole database. */
  readonly lock?: Sql;
  /** Ends an `insert` that gives no value. */
  readonly noValues: Sql;
  /** Nothing if the error is not the database's answer, and the connection is then in doubt. */
  refusalOf(error: unknown): Refused | undefined;
  /** Refuses a URL that is unclear, before anything connects. */
  opener(url: string, isStore: boolean): OpenLink;

  /** Keeps a planner from copying all of a record's rows before it joins them. */
  readonly inlined: Sql;
  bind(binding: Binding): Binder;
  among(operator: "in" | "not in", binding: Binding): Binder;
  /** One column of a query's result, in a form that loses nothing on the way. */
  result(field: Schema, value: Sql): Sql;
  /** A decimal that is kept as text, as a number. */
  numeric(text: Sql): Sql;
}

/** Each is loaded when it is wanted, since its driver takes time. */
export const KINDS: Readonly<Record<DatabaseKind, () => Promise<Kind>>> = {
  postgres: async () => (await import("./postgres/kind.js")).postgresKind,
  mysql: async () => (await import("./mysql/kind.js")).mysqlKind,
  sqlite: async () => (await import("./sqlite/kind.js")).sqliteKind,
};
