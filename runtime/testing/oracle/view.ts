import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { applies } from "./conditions.js";

/** Stored values as `role` may see them. */
export function masked(schema: Schema, values: Values, role?: string): Values {
  const result = { ...values };
  for (const [name, field] of fieldsOf(schema)) {
    const isHidden = applies(field.secret, values) && !field.revealTo?.some((revealed) => revealed === role);
    const shown = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(shown);
      if (isHidden) return MASK;
      return isValues(value) ? masked(field.items ?? field, value, role) : value;
    };
    if (own(values, name) !== undefined) result[name] = shown(values[name]);
  }
  return result;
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
  const inner = (field: Schema, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => inner(field.items ?? {}, item));
    return isValues(value) ? meant(field, value) : value;
  };
  const result = { ...sent };
  for (const [name, field] of fieldsOf(schema)) {
    const given = own(sent, name);
    const value = given === undefined || (given === "" && field.emptyIsAbsent) ? field.default : given;
    if (value === undefined) delete result[name];
    else result[name] = inner(field, value);
  }
  return result;
}
