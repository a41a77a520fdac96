import type { Expression } from "kysely";
import { sql } from "kysely";
import type { DatabaseError } from "pg";
import { isStructured } from "../../guards/from-outside.js";
import type { Schema } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import { postgres } from "../../store/dialects/postgres.js";
import { postgresRemote } from "../../store/dialects/postgres-connection.js";
import { encodeValue } from "../../store/layout.js";
import { arrayLiteral } from "../column-values.js";
import type { Binder, Binding, Kind, Refused } from "../kind.js";
import { catalogue } from "./catalogue.js";
import { opener } from "./link.js";

/** By the start of an error's code. The classes that are left out are of a connection that is lost or refused. */
const REFUSALS: readonly (readonly [RegExp, Refused["why"] | undefined])[] = [
  [/^(08|28|3D|53300|57P|25P0[34])/, undefined],
  [/^23(505|P01)/, "unique"],
  [/^23(503|001)/, "foreign"],
  [/^(23502)/, "required"],
  [/^(23|44|P0001|428C9)/, "check"],
  [/^22/, "value"],
  [/^(40|55P03|53)/, "busy"],
  [/^57014/, "slow"],
  [/^42501/, "privilege"],
  [/^(42P01|42703|3F000)/, "missing"],
  [/^25006/, "readOnly"],
  [/^/, "statement"],
];

const CASTS: Readonly<Record<string, string>> = {
  ...{ integer: "bigint", number: "double precision", boolean: "boolean" },
  ...{ decimal: "numeric", date: "date", "date-time": "timestamptz" },
};

/** Any other text is left for the database to type, since it may meet a `uuid` or an enum. */
function castOf(field: Schema): string | undefined {
  if (field.items) return castOf(field.items) && `${castOf(field.items)}[]`;
  return isStructured(field) ? "jsonb" : own(CASTS, field.format ?? field.type ?? "");
}

function bind({ field, after }: Binding): Binder {
  const cast = castOf(field) ?? (/^\s*is\s/i.test(after) ? "text" : undefined);
  return {
    spell: (value) => (field.items && Array.isArray(value) ? arrayLiteral(value) : encodeValue(value)),
    around: (spelt) => (cast ? sql`cast(${spelt} as ${sql.raw(cast)})` : spelt),
  };
}

/** JSON has one spelling for a time, whatever the server's `DateStyle`. */
const asJson = (value: Expression<unknown>) => sql`(to_json(${value}) #>> '{}')`;

export const postgresKind: Kind = {
  name: "postgres",
  dialect: postgres,
  kysely: postgresRemote.kysely,
  isCaseBlind: false,
  sharesTrips: true,
  catalogue,
  opener,
  lock: sql`for update`,
  noValues: sql`default values`,
  inlined: sql`not materialized`,

  forms({ kind }, { format }, value) {
    const number = kind === "money" || (kind === "text" && format === "decimal") ? sql`${value}::numeric` : undefined;
    const isSpelt = kind === "date" || kind === "time" || kind === "timestamp" || kind === "array";
    const read = isSpelt ? asJson(value) : sql`${(kind === "money" && number) || value}::text`;
    return {
      read,
      sorted: number ?? (kind === "other" || kind === "json" ? read : value),
      exact: sql`${read} collate "C"`,
    };
  },

  refusalOf(error) {
    const { severity, code = "", constraint, column, dataType } = error as Partial<DatabaseError>;
    const [, why] = (severity === undefined ? undefined : REFUSALS.find(([codes]) => codes.test(code))) ?? [];
    return why && { why, constraint, column, domain: dataType };
  },

  bind,
  among(operator, binding) {
    const { spell, around } = bind({ ...binding, after: "" });
    return { spell, around: (list) => sql`${sql.raw(operator === "in" ? "= any" : "<> all")}(${around(list)})` };
  },
  numeric: (text) => sql`${text}::numeric`,
  result(field, value) {
    if (isStructured(field)) return sql`to_json(${value})::text`;
    // The text of `money` has its currency, and the JSON of `char(n)` its padding. The usual types need no JSON.
    return sql`case when pg_typeof(${value}) = any('{text,varchar,bpchar,int2,int4,int8,numeric,uuid}'::regtype[]) then ${value}::text
      when pg_typeof(${value}) = 'money'::regtype then ${value}::text::money::numeric::text
      else ${asJson(value)} end`;
  },
};
