import { fieldsOf, isValues, MASK, own, type Schema, type Values } from "../schema/schema.js";
import { anyField, eachValue, variantOf } from "../schema/walk.js";
import { firstCodePoints } from "../text/code-points.js";

const hasClips = anyField((field) => field.clip);

/** Cuts long text, and sets `truncated` on the nearest enclosing object that declares it. */
export function clip(schema: Schema, values: Values): Values {
  return hasClips(schema) ? clipObject(schema, values, () => {}) : values;
}

function clipObject(union: Schema, values: Values, markOuter: () => void): Values {
  const schema = variantOf(union, values);
  const result = { ...values };
  const mark = own(schema.properties, "truncated") ? () => void Object.assign(result, { truncated: true }) : markOuter;
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(values, name);
    if (value === undefined || name === "truncated") continue;
    result[name] = eachValue(value, (item) => {
      if (isValues(item)) return clipObject(field.items ?? field, item, mark);
      if (typeof item !== "string" || field.clip === undefined || (field.secret && item === MASK)) return item;
      const kept = firstCodePoints(item, field.clip);
      if (kept.length < item.length) mark();
      return kept;
    });
  }
  return result;
}
