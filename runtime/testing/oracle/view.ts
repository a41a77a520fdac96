import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { applies } from "./conditions.js";

/** Gives a field's new value. `undefined` leaves it out. */
type Rewrite = (
  value: unknown,
  field: Schema,
  at: { name: string; holder: Values; schema: Schema; depth: number },
) => unknown;

/** Copies `holder` with each declared field, at any depth and whether it is set or not, as `change` gives it. */
export function rewritten(schema: Schema, holder: Values, change: Rewrite, depth = 0): Values {
  const inner = (field: Schema, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => inner(field.items ?? {}, item));
    return isValues(value) ? rewritten(field, value, change, depth + 1) : value;
  };
  const result = { ...holder };
  for (const [name, field] of fieldsOf(schema)) {
    const value = inner(field, change(own(holder, name), field, { name, holder, schema, depth }));
    if (value === undefined) delete result[name];
    else result[name] = value;
  }
  return result;
}

/** Stored values as `role` may see them. */
export function masked(schema: Schema, values: Values, role = ""): Values {
  return rewritten(schema, values, (value, { secret, revealTo }, { holder }) => {
    if (value === undefined || !applies(secret, holder) || revealTo?.includes(role)) return value;
    return Array.isArray(value) ? value.map(() => MASK) : MASK;
  });
}

/** What a result of that schema makes of `values`: its own fields alone, cut to their clips. */
export function projected(schema: Schema, values: Values): Values {
  let isCut = false;
  const objectOf = (object: Schema, source: Values): Values =>
    Object.fromEntries(
      fieldsOf(object).flatMap(([name, field]) => {
        const value = own(source, name);
        if (value === undefined) return field.nullable ? [[name, null]] : [];
        return [[name, shown(field, value)]];
      }),
    );
  const shown = (field: Schema, value: unknown): unknown => {
    if (Array.isArray(value))
      return value.map((item) => shown({ ...field.items, clip: field.clip, secret: field.secret }, item));
    if (isValues(value) && field.properties) return objectOf(field, value);

    if (typeof value !== "string" || value.length <= (field.clip ?? value.length)) return value;
    const kept = field.secret && value === MASK ? value : [...value].slice(0, field.clip).join("");
    isCut ||= kept !== value;
    return kept;
  };
  const result = objectOf(schema, values);
  return isCut ? { ...result, truncated: true } : result;
}

/** The part of a mixed tool's schema that describes one record. */
export function formFor(schema: Schema | undefined, record: string): Schema {
  return schema?.anyOf?.find(({ properties }) => properties?.type?.const === record) ?? schema ?? {};
}

/** Arguments as the spec reads them: defaults filled in, and an empty filter or enum left out. */
export function meant(schema: Schema, sent: Values): Values {
  return rewritten(schema, sent, (given, field) =>
    given === undefined || (given === "" && field.emptyIsAbsent) ? field.default : given,
  );
}
