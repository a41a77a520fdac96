import { ToolError } from "../base/tool-error.js";
import type { AskedFields } from "../definition/ask.js";
import type { Schema, Values } from "../schema/schema.js";
import { isValues, own } from "../schema/schema.js";
import { isStorable } from "../schema/storable.js";

const KEYS = ["title", "description", "default", "minLength", "maxLength", "minimum", "maximum"];

const IS_OF_TYPE: Readonly<Record<string, (value: unknown) => boolean>> = {
  string: (value) => typeof value === "string" && isStorable(value),
  integer: Number.isSafeInteger,
  number: Number.isFinite,
  boolean: (value) => typeof value === "boolean",
};

/** The schema that a client makes its form from. A handler need not have been type-checked, so this checks again. */
export function formSchema(fields: AskedFields): Schema {
  if (!isValues(fields)) throw new TypeError("context.ask takes a message and a map of fields");
  const properties = Object.entries(fields).map(([key, written]) => {
    const field: Values = typeof written === "string" ? { type: written } : { ...written };
    const { type = "string", enum: choices, ...rest } = field;
    const isChoice = Array.isArray(choices) && choices.length > 0 && choices.every((each) => typeof each === "string");
    const isKnown =
      choices === undefined ? own(IS_OF_TYPE, String(type)) : isChoice && /^string(\[\])?$/.test(`${type}`);
    const stray = Object.keys(rest).find((name) => !KEYS.includes(name));
    if (!isKnown || stray)
      throw new TypeError(`context.ask cannot ask for ${key}: check its ${stray ?? "type and enum"}`);
    const one = { type: "string", enum: choices };
    const shape = type === "string[]" ? { type: "array", items: one } : isChoice ? one : { type };
    return [key.replace(/\?$/, ""), { ...shape, ...rest }];
  });
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  return { type: "object", properties: Object.fromEntries(properties), required };
}

/**
 * The answer with its defaults, or `invalid_arguments`. A form may be new on each call, and a compiled validator is
 * never freed, so this tests by itself.
 */
export function filledForm(schema: Schema, content: Values): Values {
  const values: Values = {};
  const unfit = Object.entries(schema.properties ?? {}).filter(([name, field]) => {
    const value = own(content, name) ?? field.default;
    if (value === undefined) return schema.required?.includes(name);
    values[name] = value;
    return !fits(field, value);
  });
  if (unfit.length === 0) return values;
  const fields = unfit.map(([name]) => name).join(", ");
  throw new ToolError("invalid_arguments", `The answer does not fit the question in ${fields}.`);
}

function fits(field: Schema, value: unknown): boolean {
  const { type = "", items, enum: choices } = field;
  if (items) return Array.isArray(value) && value.every((item) => fits(items, item));
  if (!IS_OF_TYPE[type]?.(value) || (choices && !choices.includes(value as string))) return false;
  const [size, least, most] =
    typeof value === "string"
      ? [[...value].length, field.minLength, field.maxLength]
      : [Number(value), field.minimum, field.maximum];
  return size >= (least ?? size) && size <= (most ?? size);
}
