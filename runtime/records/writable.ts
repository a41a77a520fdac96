import type { RecordDefinition } from "../definition/record.js";
import { repairInput } from "../guards/repair-input.js";
import { keysOf, mayOmitKey } from "../policy/keys.js";
import { fieldsOf, type Schema, type Values } from "../schema/schema.js";
import { assertValid } from "../schema/validator.js";

/** The server's own code may also set a `readOnly` field, or leave it to the hook. */
type Writing = "create" | "update" | "ownCreate" | "ownUpdate";

const schemas = new WeakMap<RecordDefinition, Record<Writing, Schema>>();

/** Holds what code writes to the rules that a `create` or `update` tool's input has. */
export function checkWritable(record: RecordDefinition, writing: Writing, values: Values, path?: string): Values {
  const known = schemas.get(record) ?? writableSchemas(record);
  schemas.set(record, known);
  const repaired = repairInput(known[writing], values);
  assertValid(known[writing], repaired, /update$/i.test(writing) ? "update" : "in", path);
  return repaired;
}

function writableSchemas(record: RecordDefinition): Record<Writing, Schema> {
  const [{ fields }, keys] = [record, keysOf(record)];
  const all = fieldsOf(fields);
  const settable = all.filter(([, field]) => !field.readOnly);
  const required = settable
    .map(([name]) => name)
    .filter((name) => fields.required?.includes(name) && !(name === record.key && mayOmitKey(record)));
  const changing = (some: typeof all): Schema => {
    const changeable = some.filter(([name, field]) => !field.immutable && !keys.includes(name));
    const withoutDefaults = changeable.map(([name, field]) => [name, { ...field, default: undefined }]);
    return { type: "object", properties: Object.fromEntries(withoutDefaults) };
  };
  return {
    create: { type: "object", properties: Object.fromEntries(settable), required },
    update: changing(settable),
    ownCreate: { ...fields, required },
    ownUpdate: changing(all),
  };
}
