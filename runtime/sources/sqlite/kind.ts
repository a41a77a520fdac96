import type { Expression } from "kysely";
import { SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";
import { instant } from "../../schema/comparison.js";
import { sqlite } from "../../store/dialects/sqlite.js";
import { encodeValue } from "../../store/layout.js";
import type { Kind, Refused } from "../kind.js";
import { catalogue } from "./catalogue.js";
import { opener } from "./link.js";

/** Each is tried on an error's code and its message. */
const REFUSALS: readonly (readonly [RegExp, Refused["why"]])[] = [
  [/^SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY|ROWID)/, "unique"],
  [/^SQLITE_CONSTRAINT\w* FOREIGN KEY/, "foreign"],
  [/^SQLITE_CONSTRAINT_NOTNULL/, "required"],
  [/^SQLITE_CONSTRAINT|^SQLITE_ERROR cannot (INSERT into|UPDATE) generated/, "check"],
  [/^SQLITE_(MISMATCH|TOOBIG)|^SQLITE_ERROR (malformed JSON|integer overflow)/, "value"],
  [/^SQLITE_(BUSY|LOCKED)/, "busy"],
  [/^SQLITE_ERROR no such (table|column)/, "missing"],
  [/^SQLITE_READONLY/, "readOnly"],
  [/^SQLITE_ERROR/, "statement"],
];

const numeric = (text: Expression<unknown>) => sql`cast(${text} as numeric)`;

/** It takes long to make, and keeps nothing from one query to the next. */
const COMPILER = new SqliteQueryCompiler();

export const sqliteKind: Kind = {
  name: "sqlite",
  dialect: sqlite,
  kysely: {
    createAdapter: () => new SqliteAdapter(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => COMPILER,
  },
  isCaseBlind: true,
  catalogue,
  opener,
  noValues: sql`default values`,
  inlined: sql`not materialized`,

  forms({ kind }, { type, format }, value) {
    const text = sql`cast(${value} as text)`;
    return {
      read: kind === "integer" && type === "string" ? text : value,
      sorted: kind === "text" && format === "decimal" ? numeric(value) : value,
      exact: sql`${text} collate binary`,
      instant: sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${value}, 'auto')`,
    };
  },

  refusalOf(error) {
    const { code, message } = error as { code?: string; message: string };
    const [, why] = REFUSALS.find(([signs]) => signs.test(`${code} ${message}`)) ?? [];
    const [, detail = ""] = /(?:constraint failed:|generated column) (.*)/s.exec(message) ?? [];
    // It gives each column after its table, and quotes neither.
    const columns =
      /^(UNIQUE|NOT NULL)/.test(message) && detail.split(", ").map((each) => `"${each.replace(/^.*?\./, "")}"`);
    return why && { why, constraint: detail || undefined, expression: String(columns || detail) };
  },

  bind: ({ field: { format, type } }) => ({
    spell: (value) => encodeValue(format === "date-time" && typeof value === "string" ? instant(value) : value),
    around: (given) =>
      type === "number" ? sql`cast(${given} as real)` : format === "decimal" ? numeric(given) : given,
  }),
  among(operator, { field: { items = {} } }) {
    const item = items.format === "decimal" ? numeric(sql`value`) : sql`value`;
    return {
      spell: (value) => encodeValue(items.format === "date-time" && Array.isArray(value) ? value.map(instant) : value),
      around: (list) => sql`${sql.raw(operator)} (select ${item} from json_each(${list}))`,
    };
  },
  numeric,
  // SQLite sums in floating point, whose last two digits are noise.
  result: ({ format }, value) =>
    format === "decimal" ? sql`iif(typeof(${value}) = 'real', printf('%.15g', ${value}), ${value})` : value,
};
