/** What a column's type comes to. `any` is SQLite's column without one, and `other` is known only by its text. */
export type ColumnKind =
  | ("integer" | "decimal" | "money" | "float" | "boolean")
  | ("text" | "uuid" | "enum" | "date" | "time" | "timestamp")
  | ("json" | "array" | "binary" | "other" | "any");

export interface ColumnType {
  readonly kind: ColumnKind;
  /** As the database spells it. */
  readonly type: string;
  /** Of an integer. */
  readonly bits?: number;
  readonly isUnsigned?: boolean;
  /** Each of these is set only where the database holds values to it. */
  readonly length?: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly labels?: readonly string[];
  /** The texts that its character set has room for. */
  readonly takes?: RegExp;
  readonly hasZone?: boolean;
  readonly items?: ColumnType;
}

export interface Column extends ColumnType {
  readonly name: string;
  readonly description?: string;
  readonly isNullable: boolean;
  readonly hasDefault: boolean;
  /** The expression of that default, where the database will not say what it came to. */
  readonly default?: string;
  /** It follows from other columns, and takes no value. */
  readonly isComputed?: boolean;
  readonly isUnreadable?: boolean;
}

export interface Constraint {
  readonly name: string;
  readonly kind: "primary" | "unique" | "foreign" | "check";
  readonly columns: readonly string[];
  /** Without columns, a foreign key is to the primary key. */
  readonly target?: TableName & { readonly columns: readonly string[] };
}

export interface TableName {
  readonly schema?: string;
  readonly name: string;
}

/** A table or view, as its database describes it. */
export interface FoundTable extends TableName {
  /** Its bare name finds it. */
  readonly isOnPath: boolean;
  readonly isView: boolean;
  readonly description?: string;
  readonly columns: readonly Column[];
  readonly constraints: readonly Constraint[];
}

/** A name that is spelt just so comes first, since only some databases ignore case. */
export function named<T extends { readonly name: string }>(
  all: readonly T[],
  name: string,
  isCaseBlind: boolean,
): T | undefined {
  return (
    all.find((each) => each.name === name) ??
    all.find((each) => isCaseBlind && each.name.toLowerCase() === name.toLowerCase())
  );
}

export function findTable(
  tables: readonly FoundTable[],
  { schema, name }: TableName,
  isCaseBlind: boolean,
): FoundTable | undefined {
  return named(
    tables.filter((table) => (schema === undefined ? table.isOnPath : table.schema === schema)),
    name,
    isCaseBlind,
  );
}

export const fullName = ({ schema, name }: TableName): string => (schema === undefined ? name : `${schema}.${name}`);

/** The columns that an expression names. */
export function mentionedIn(expression: string, columns: readonly Column[]): string[] {
  const words = expression.match(/'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|[\p{L}\p{N}_]+/gu) ?? [];
  const names = words.map((word) => word.replace(/^["`[]|["`\]]$/g, "").toLowerCase());
  return columns.map(({ name }) => name).filter((name) => names.includes(name.toLowerCase()));
}
