import { mapMembers } from "../schema/members.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";

/** Undoes the slips of a model that the schema makes unambiguous, and fills in defaults. The rest is left to fail. */
export function repairInput(schema: Schema, values: Values): Values {
  const repaired = { ...values };
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(values, name);
    const isOptional = field.default !== undefined || !schema.required?.includes(name);
    const isAbsent = value === undefined || (isOptional && (value === null || (value === "" && field.emptyIsAbsent)));
    const given = isAbsent ? copyOf(field.default) : value;
    if (given === undefined) delete repaired[name];
    else repaired[name] = repairValue(field, given);
  }
  return repaired;
}

const copyOf = (value: unknown): unknown => (typeof value === "object" ? structuredClone(value) : value);

function repairValue(schema: Schema, sent: unknown): unknown {
  const value = typeof sent === "string" && schema.type !== "string" && !schema.anyOf ? spelledBy(sent) : sent;
  if (schema.properties && isValues(value)) return repairInput(schema, value);
  return mapMembers(schema, value, "in", repairValue);
}

function spelledBy(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
