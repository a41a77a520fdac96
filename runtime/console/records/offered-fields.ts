import { canHide } from "../../guards/hidden-values.js";
import { conditionsOf } from "../../schema/condition.js";
import { HIDDEN_MARK, isMarked } from "../../schema/hidden-mark.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { eachValue } from "../../schema/walk.js";

/** The name of the box that hides a field's value. No field's own name has a colon. */
export const boxOf = (name: string): string => `${name}:hidden`;

/**
 * The fields that a form offers. For the owner, each value that can be hidden has a box as one more field, and one
 * more condition of its `secret`, so that reading a form and merging it need know nothing of hiding.
 */
export function offeredFields(schema: Schema, notOffered: readonly string[], isOwner: boolean, parent = ""): Schema {
  if (schema.items) return { ...schema, items: offeredFields(schema.items, notOffered, isOwner, parent) };
  if (!schema.properties) return schema;
  const fields = fieldsOf(schema).flatMap(([name, field]): [string, Schema][] => {
    if (notOffered.includes(parent + name)) return [];
    if (!isOwner || !canHide(field)) return [[name, offeredFields(field, notOffered, isOwner, `${parent}${name}.`)]];
    const secret = [...conditionsOf(field.secret), { field: boxOf(name), is: [true] }];
    return [
      [name, { ...field, secret }],
      [boxOf(name), { type: "boolean" }],
    ];
  });
  return { ...schema, properties: Object.fromEntries(fields) };
}

/** Stored values as a form has them: a hidden text is plain, and its box is ticked. */
export function withBoxes(offered: Schema, values: Values): Values {
  return mapBoxed(offered, values, (holder, name) => {
    const value = own(holder, name);
    if (isMarked(value)) Object.assign(holder, { [name]: value.slice(HIDDEN_MARK.length), [boxOf(name)]: true });
  });
}

export function withoutBoxes(offered: Schema, values: Values): Values {
  return mapBoxed(offered, values, (holder, name) => {
    const value = own(holder, name);
    if (own(holder, boxOf(name)) && value) holder[name] = HIDDEN_MARK + String(value);
    delete holder[boxOf(name)];
  });
}

function mapBoxed(schema: Schema, values: Values, change: (holder: Values, name: string) => void): Values {
  const result = { ...values };
  for (const [name, field] of fieldsOf(schema)) {
    const [value, inner] = [own(values, name), field.items ?? field];
    if (own(schema.properties, boxOf(name))) change(result, name);
    else if (inner.properties && value !== undefined) {
      result[name] = eachValue(value, (item) => (isValues(item) ? mapBoxed(inner, item, change) : item));
    }
  }
  return result;
}
