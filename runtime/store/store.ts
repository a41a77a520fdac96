import type {
  ControlledTransaction,
  CreateIndexBuilder,
  CreateTableBuilder,
  Expression,
  RawBuilder,
  SqlBool,
} from "kysely";
import { describeError } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import type { ColumnTypes } from "../definition/extension.js";
import type { DatabaseKind } from "../definition/source.js";
import type { CompiledQueries } from "./compiled-queries.js";
import type { SharedReads } from "./shared-reads.js";
import type { Database, SystemTables } from "./tables.js";

/** An index over a table of search texts. */
export interface TextIndex {
  create?(db: Database, table: string): Promise<void>;
  drop?(db: Database, table: string): Promise<void>;
  /** For an index that a database may come to offer later: gives it to each table that lacks it. */
  complete?(db: Database): Promise<void>;
  /** The keys of the texts that hold the needles, or nothing where it cannot tell or they are very many. */
  lookUp(db: Database, table: string, needles: readonly string[]): Promise<string[] | undefined>;
}

/** An index, trigger, view, constraint or the like. */
export interface Attachment {
  readonly kind: string;
  readonly name: string;
  /** Whether it belongs to the table that was asked about, and goes with it. */
  readonly isOnTable: boolean;
  /** Holds the names of the tables and columns that it uses. */
  readonly text: string;
  /** Whether it works as before once one of those has been renamed. */
  readonly followsRenames: boolean;
  /** The statement that removes it, if there is one. */
  readonly drop?: string | null;
}

/** A trigger, with the statements that keep it from firing and that bring it back. */
export interface Trigger {
  readonly name: string;
  readonly canPause: boolean;
  readonly pause: readonly string[];
  readonly resume: readonly string[];
}

/** Everything that differs between databases. Code that is given a `Store` need not know which one it has. */
export interface Dialect {
  readonly name: DatabaseKind;
  readonly types: ColumnTypes;
  /** Adds `seq`, a primary key that counts up. */
  withSequence(table: CreateTableBuilder<string>): CreateTableBuilder<string>;
  hasTable(db: Database, table: string): Promise<boolean>;
  /** The names that no column can have. */
  readonly reservedColumns?: RegExp;
  /** None where there is no such table or view. */
  columnsOf(db: Database, table: string): Promise<string[]>;
  /** At least all that is on a table or uses it. */
  attachments(db: Database, table: string): Promise<Attachment[]>;
  /** At least those that an update of the table's rows would fire. */
  updateTriggers(db: Database, table: string): Promise<Trigger[]>;
  /** The size of a column's value, whatever its type. */
  bytesOf(column: Expression<unknown>): Expression<number>;
  /** For a database whose ordinary indexes cannot take text of any length: one that finds equal texts. */
  indexLongText?(index: CreateIndexBuilder, column: string): CreateIndexBuilder;
  /** A value of any type as a `key`, so that an index of keys finds it. */
  asKey(value: Expression<unknown>): Expression<unknown>;
  holds(text: Expression<unknown>, needle: string): Expression<SqlBool>;
  /** Whether an index gives its order past a column that `is null` only to a query that orders by that column too. */
  readonly ordersByNull?: boolean;
  /** Whether a statement keeps this process from all else while it runs. */
  readonly isInProcess?: boolean;
  /** Without one, a search tries `holds` on the rows in order. */
  readonly textIndex?: TextIndex;
  /** For a planner that would rather read a whole table in order: its rows with these keys, each looked up. */
  among?(table: Expression<unknown>, key: string, keys: readonly unknown[]): RawBuilder<Record<string, unknown>>;
  /** Plain words for an error that is the machine's or the file's and not the program's. */
  explain(error: unknown): string | undefined;
}

/** The error as its user should hear it, if it is the machine's or the store's. Otherwise the error itself. */
export function explained({ dialect }: Store, error: unknown): unknown {
  const isSystems = error instanceof Error && "syscall" in error;
  const cause = dialect.explain(error) ?? (isSystems ? error.message : undefined);
  return cause ? new ToolError("unavailable", cause) : error;
}

/** For the log: plain words if the fault is the machine's, such as a full disk, and otherwise the stack. */
export function describeFailure({ dialect }: Store, error: unknown): string {
  return dialect.explain(error) ?? describeError(error);
}

/** Whom a transaction is for. */
export interface Turn {
  /** A call's time limit. A write outside a call has none, and lasts for as long as its process shows life. */
  readonly limitMs?: number;
  /**
   * The part of the store that it changes. It then takes turns only with writes to the same part, and with those that
   * name none, which have the whole store to themselves.
   */
  readonly part?: string;
  isWanted(): boolean;
}

/** The part of a write that only adds rows whatever else is there, and so takes no turn with its like. */
export const NEW_ROWS = "";

export interface Store {
  /** Sees what has been committed, and never waits for the writer. */
  readonly reader: Database;
  /** Its transaction has the whole store to itself, and is on disk when it commits. A lone statement may take no turn. */
  readonly writer: Database;
  /** On a database server: a writer for one transaction, which the database ends at its limit. */
  writerFor?(turn: Turn): Database;
  /** Takes the audit entries of reads and refusals, which must not wait for a handler that holds the writer. */
  readonly activity: Database;
  readonly dialect: Dialect;
  readonly queries: CompiledQueries;
  readonly shared: SharedReads;
  close(): Promise<void>;
}

export function beginWrite(store: Store, turn: Turn): Promise<ControlledTransaction<SystemTables>> {
  return (store.writerFor?.(turn) ?? store.writer).startTransaction().execute();
}
