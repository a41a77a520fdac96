import { decimalText } from "../schema/decimal.js";
import { mapMembers } from "../schema/members.js";
import { ranOutOn, withinBudget } from "../schema/patterns/bounded-pattern.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { type Direction, findMistakes } from "../schema/validator.js";
import { isLostNumber, parseJson } from "../text/json.js";

/**
 * Undoes the slips of a model that the schema makes unambiguous, and fills in defaults. The rest is left to fail.
 *
 * `call` is given for a tool's arguments, where "" and "null" may stand for no value. In what a handler stores, an
 * import or the config they are mistakes, and dropping them would hide that.
 */
export function repairInput(schema: Schema, values: Values, call?: Direction): Values {
  const repaired = { ...values };
  withinBudget(() => {
    for (const [name, field] of fieldsOf(schema)) {
      const isOptional = field.default !== undefined || !schema.required?.includes(name);
      const sent = own(values, name);
      const value = field.keepNull && sent === "null" && cannotHold(field, sent) ? null : sent;
      const isAbsent = value === undefined || (isOptional && meansNone(field, value, call));
      const given = isAbsent ? copyOf(field.default) : value;
      if (given === undefined) delete repaired[name];
      // An update replaces a field whole, so what is inside one is always new.
      else repaired[name] = repairValue(field, given, call && "in");
    }
  });
  return repaired;
}

function meansNone(field: Schema, value: unknown, call: Direction | undefined): boolean {
  if (value === null) return !field.keepNull;
  if (value === "" && field.emptyIsAbsent) return true;
  if (!call || (value !== "" && value !== "null")) return false;
  // This asks to blank a text that may not be blank. To leave it unchanged would report a success.
  if (call === "update" && value === "" && (field.notBlank || field.minLength)) return false;
  return cannotHold(field, value);
}

function cannotHold(field: Schema, text: string): boolean {
  return findMistakes(field, text, "in").length > 0 && !ranOutOn(text);
}

const copyOf = (value: unknown): unknown => (typeof value === "object" ? structuredClone(value) : value);

function repairValue(schema: Schema, sent: unknown, call: Direction | undefined): unknown {
  if (schema.format === "decimal" && Number.isFinite(sent)) return decimalText(sent as number);
  const value = typeof sent === "string" && schema.type !== "string" && !schema.anyOf ? spelledBy(schema, sent) : sent;
  if (schema.properties && isValues(value)) return repairInput(schema, value, call);
  return mapMembers(schema, value, "in", (member, each) => repairValue(member, each, call));
}

/** Where any value will do, text is the one way to send digits that no number holds. */
function spelledBy({ type }: Schema, text: string): unknown {
  try {
    const value = parseJson(text);
    return type === undefined && isLostNumber(value) ? text : value;
  } catch {
    return text;
  }
}
