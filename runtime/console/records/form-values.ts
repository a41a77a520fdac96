import { isDeepStrictEqual } from "node:util";
import type { Visit } from "../../definition/console.js";
import { testedFields } from "../../schema/condition.js";
import { fieldsOf, isValues, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { parseJson } from "../../text/json.js";
import { isFreeForm } from "./labels.js";

/** The controls of a form, nested by the dots in their names. A map keeps a list's rows in the order of the page. */
type Sent = string | Map<string, Sent>;

/** For each list that a form sent, the name of each row: its index when the form was opened, or another if it is new. */
export type RowKeys = Map<readonly unknown[], readonly string[]>;

const DEEPEST = 32;

/** The values that a form's controls hold, by `schema`. What does not fit stays text, for validation to name. */
export function formValues(schema: Schema, form: Visit["form"], keys: RowKeys = new Map()): Values {
  const root = new Map<string, Sent>();
  for (const [name, text = ""] of Object.entries(form)) {
    const steps = name.split(".", DEEPEST);
    const last = steps.pop() ?? "";
    const holder = steps.reduce((parent, step) => {
      const child = parent.get(step);
      const next = child instanceof Map ? child : new Map<string, Sent>();
      parent.set(step, next);
      return next;
    }, root);
    holder.set(last, text);
  }
  return objectOf(schema, root, keys);
}

function objectOf(schema: Schema, sent: Sent | undefined, keys: RowKeys): Values {
  const values: Values = {};
  for (const [name, field] of fieldsOf(schema)) {
    const value = valueFrom(field, sent instanceof Map ? sent.get(name) : undefined, keys);
    const isKeptBlank = schema.required?.includes(name) || (value === false && field.default !== undefined);
    if (value !== undefined && (isKeptBlank || tidy(value) !== undefined)) values[name] = value;
  }
  return values;
}

function valueFrom(field: Schema, sent: Sent | undefined, keys: RowKeys): unknown {
  const { items, type } = field;
  if (items) {
    const rows = [...(sent instanceof Map ? sent : [])]
      .map(([key, row]) => ({ key, value: valueFrom(items, row, keys) }))
      .filter(({ value }) => value === false || tidy(value) !== undefined);
    const list = rows.map(({ value }) => value);
    keys.set(
      list,
      rows.map(({ key }) => key),
    );
    return list;
  }
  if (field.properties) return objectOf(field, sent, keys);
  if (type === "boolean") return sent instanceof Map && sent.has("checked");
  const text = typeof sent === "string" ? sent : "";
  if (type === "string" && !field.enum) return text;
  if (text.trim() === "") return undefined;
  if (field.enum) return field.enum.find((choice) => String(choice) === text) ?? text;
  if (!isFreeForm(field)) return Number.isFinite(Number(text)) ? Number(text) : text;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/**
 * Only the fields that the visitor changed, with `undefined` for one that they emptied. A hook may act on a field's
 * being sent at all, and what was not touched must not be rewritten in the form's own spelling.
 */
export function changesOf(schema: Schema, shown: Values, values: Values): Values {
  const changed = fieldsOf(schema).filter(
    ([name]) => !isDeepStrictEqual(tidy(own(shown, name)), tidy(own(values, name))),
  );
  const changes = Object.fromEntries(changed.map(([name]) => [name, own(values, name)]));
  // Whoever was shown a secret may change what made it one, and proves that by sending it along.
  const along = fieldsOf(schema).flatMap(([name, { secret }]) =>
    testedFields(secret).some((tested) => Object.hasOwn(changes, tested)) ? name : [],
  );
  return { ...pick(shown, along), ...changes };
}

/** A value without the differences that a form cannot show: line endings, and empty from unset. */
export function tidy(value: unknown): unknown {
  if (typeof value === "string") return value.replace(/\r\n?/g, "\n") || undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => (item === false ? item : tidy(item))).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isValues(value)) return value === false ? undefined : value;
  const entries = Object.entries(value)
    .map(([name, inner]) => [name, tidy(inner)])
    .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
