import type { Expression } from "kysely";
import { sql } from "kysely";
import type { QueryError } from "mysql2/promise";
import type { Schema } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import { mysql } from "../../store/dialects/mysql.js";
import { mysqlRemote } from "../../store/dialects/mysql-connection.js";
import { encodeValue } from "../../store/layout.js";
import type { ColumnKind } from "../catalogue.js";
import type { Kind, Refused } from "../kind.js";
import { catalogue } from "./catalogue.js";
import { opener } from "./link.js";

const REFUSALS: readonly (readonly [RegExp, Refused["why"] | undefined])[] = [
  [
    /^ER_(ACCESS_DENIED_ERROR|DBACCESS_DENIED_ERROR|BAD_DB_ERROR|SECURE_TRANSPORT_REQUIRED|CON_COUNT_ERROR)$/,
    undefined,
  ],
  [/^ER_DUP_ENTRY/, "unique"],
  [/^ER_(NO_REFERENCED_ROW|ROW_IS_REFERENCED)/, "foreign"],
  [/^ER_(BAD_NULL_ERROR|NO_DEFAULT_FOR_(VIEW_)?FIELD)$/, "required"],
  [
    /^ER_(CHECK_CONSTRAINT_VIOLATED|SIGNAL_EXCEPTION|VIEW_CHECK_FAILED|NON_DEFAULT_VALUE_FOR_GENERATED_COLUMN)$/,
    "check",
  ],
  [
    /TRUNCATED|TOO_LONG|OUT_OF_RANGE|WRONG_VALUE|IMPOSSIBLE_STRING_CONVERSION|INVALID_JSON|DIVISION_BY_ZERO|REGEXP/,
    "value",
  ],
  [/^ER_LOCK_(DEADLOCK|WAIT_TIMEOUT)$/, "busy"],
  [/^ER_QUERY_TIMEOUT$/, "slow"],
  [/^ER_(TABLE|COLUMN|PROC)ACCESS_DENIED_ERROR$/, "privilege"],
  [/^ER_(NO_SUCH_TABLE|BAD_FIELD_ERROR|VIEW_INVALID)$/, "missing"],
  [/^ER_(CANT_EXECUTE_IN_READ_ONLY_TRANSACTION|OPTION_PREVENTS_STATEMENT)$/, "readOnly"],
  [/^/, "statement"],
];

const DECIMAL_TYPE = "decimal(65, 24)";
const CASTS: Readonly<Record<string, string>> = {
  ...{ integer: "signed", boolean: "signed", number: "double", decimal: DECIMAL_TYPE },
  ...{ date: "date", "date-time": "datetime(6)" },
};

const castOf = ({ type, format = type }: Schema): string | undefined => own(CASTS, format ?? "");
const asText = (value: Expression<unknown>) => sql`cast(${value} as char)`;
const numeric = (text: Expression<unknown>) => sql`cast(${text} as ${sql.raw(DECIMAL_TYPE)})`;

/** MySQL reads no `Z`, and every session is in UTC. */
function spelt({ format }: Schema, value: unknown): unknown {
  return typeof value === "string" && format?.endsWith("time") ? value.replace("T", " ").replace("Z", "") : value;
}

export const mysqlKind: Kind = {
  name: "mysql",
  dialect: mysql,
  kysely: mysqlRemote.kysely,
  isCaseBlind: true,
  catalogue,
  opener,
  lock: sql`for update`,
  noValues: sql`() values ()`,
  inlined: sql``,

  forms({ kind }, { format }, value) {
    const read = kind === "text" ? value : asText(kind === "boolean" ? sql`${value} + 0` : value);
    // An enum sorts by its place and compares by its text. A float's text has fewer digits than it is compared with.
    const others: Partial<Record<ColumnKind, Expression<unknown>>> = {
      ...{ enum: read, other: read, json: read, float: sql`cast(${read} as double)` },
      ...(format === "decimal" && { text: numeric(value) }),
    };
    return { read, sorted: others[kind] ?? value, exact: mysql.asKey(read) };
  },

  refusalOf(error) {
    if (!mysqlRemote.isRefusal(error)) return undefined;
    const { code, message } = error as QueryError;
    const [, why] = REFUSALS.find(([codes]) => codes.test(code)) ?? [];
    const [, key, foreign, check] =
      /for key '(?:.*\.)?(.*)'$|CONSTRAINT `(.*?)`|^Check constraint '(.*)'/s.exec(message) ?? [];
    const [, column] = /(?:^Column|^Field|for column|generated column) '(.*?)'/.exec(message) ?? [];
    return why && { why, constraint: key ?? foreign ?? check, column };
  },

  bind({ field, before }) {
    const [cast, spell] = [castOf(field), (value: unknown) => encodeValue(spelt(field, value))];
    // A limit takes no expression, and the driver sends every number as a double.
    if (/\b(limit|offset)\s*$/i.test(before))
      return { spell: (value) => String(spell(value) ?? 0), around: (given) => given };
    return { spell, around: (given) => (cast ? sql`cast(${given} as ${sql.raw(cast)})` : given) };
  },
  among(operator, { field: { items = {} } }) {
    const item = castOf(items)?.replace("signed", "bigint");
    const found = item ? sql`item` : mysql.asKey(sql`item`);
    const columns = sql.raw(`columns (item ${item ?? "longtext character set utf8mb4"} path '$')`);
    return {
      spell: (value) => encodeValue(Array.isArray(value) ? value.map((each) => spelt(items, each)) : value),
      around: (list) => sql`${sql.raw(operator)} (select ${found} from json_table(${list}, '$[*]' ${columns}) listed)`,
    };
  },
  numeric,
  result: (_, value) => asText(value),
};
