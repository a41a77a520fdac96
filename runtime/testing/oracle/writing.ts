import type { RecordDefinition } from "../../definition/record.js";
import { testedFields } from "../../schema/condition.js";
import { fieldsOf, isValues, MASK, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { ToolError } from "../../tool-error.js";
import { findVisible, type Row } from "../rig/rows.js";
import type { Call } from "../trial.js";
import { applies } from "./conditions.js";
import { masked } from "./view.js";

function refuse(why: string): never {
  throw new ToolError("invalid_arguments", why);
}

export function clearedBy({ tool, input }: Call): string[] {
  const isAField = tool.records.some(({ fields }) => own(fields.properties, "clear"));
  return tool.verb === "update" && !isAField ? ((input.clear ?? []) as string[]) : [];
}

/** The fields that a create, or an update of `row`, should leave, before any HTML is cleaned. It throws a refusal. */
export async function writtenFields(call: Call, record: RecordDefinition, row: Row | undefined): Promise<Values> {
  const names = Object.keys(record.fields.properties ?? {});
  const before = row && pick(row.values, names);
  const input = pick(call.input, row ? names.filter((name) => name !== record.key) : names);

  const defaults = fieldsOf(record.fields).flatMap(([name, field]) =>
    field.default === undefined ? [] : [[name, field.default]],
  );
  const sent: Values = { ...(before ? masked(record.fields, before) : Object.fromEntries(defaults)), ...input };
  for (const name of clearedBy(call)) delete sent[name];
  const after = linked(
    call,
    record,
    before,
    unmasked(record.fields, sent, () => before),
  );
  if (!record.hooks) return after;

  // `after` is copied apart from the others, since a hook may change it in place.
  const write = { ...structuredClone({ before, input }), after: structuredClone(after) };
  const hooked = JSON.parse(JSON.stringify(pick((await record.hooks(write)) ?? write.after, names)));
  for (const [name, { secret }] of fieldsOf(record.fields)) {
    if (hooked[name] === null) delete hooked[name];
    const isKept = [own(sent, name)].flat().includes(MASK) && own(hooked, name) !== undefined;
    if (isKept && applies(secret, after) && !applies(secret, hooked)) refuse("the hook would unmask a secret");
  }
  return hooked;
}

/** Each mask stands for the stored value. `storedFor` gives the object that holds it. */
function unmasked(schema: Schema, sent: Values, storedFor: (field: Schema) => Values | undefined): Values {
  const result = { ...sent };
  for (const [name, field] of fieldsOf(schema)) {
    const [value, holder] = [own(sent, name), storedFor(field)];
    const stored = own(holder, name);
    const kept = (item: unknown, earlier: unknown): unknown => {
      if (!field.secret || item !== MASK) return item;
      if (!holder || earlier === undefined) return refuse("there is no stored value to keep");
      if (applies(field.secret, holder) && !applies(field.secret, sent)) refuse("a stored secret would be unmasked");
      return earlier;
    };
    if (Array.isArray(value)) {
      const list = Array.isArray(stored) ? stored : [];
      result[name] = value.map((item, index) =>
        isValues(item)
          ? unmasked(field.items ?? {}, item, (inner) => counterpart(inner, value, index, list))
          : kept(item, list[index]),
      );
    } else if (isValues(value)) result[name] = unmasked(field, value, () => stored as Values | undefined);
    else if (value !== undefined) result[name] = kept(value, stored);
  }
  return result;
}

/** The stored item with the same condition field, the second duplicate matching the second. */
function counterpart({ secret }: Schema, sent: Values[], index: number, stored: Values[]): Values | undefined {
  const [label] = testedFields(secret);
  if (label === undefined) return stored[index];
  const isAlike = (item: Values): boolean => own(item, label) === own(sent[index], label);
  return stored.filter(isAlike)[sent.slice(0, index).filter(isAlike).length];
}

function linked(
  { before: rows, account }: Call,
  record: RecordDefinition,
  before: Values | undefined,
  fields: Values,
): Values {
  const result = { ...fields };
  for (const [name, { references }] of fieldsOf(record.fields)) {
    const value = own(fields, name);
    if (references === undefined || value === undefined) continue;
    const held = [own(before, name)].flat();
    const idOf = (id: unknown): unknown =>
      findVisible(rows, references, id, account)?.id ??
      held.find((known) => known !== undefined && (known === id || known === String(id).toLowerCase())) ??
      refuse(`${name} refers to no row`);
    if (value === "" && !record.fields.required?.includes(name)) delete result[name];
    else result[name] = Array.isArray(value) ? value.map(idOf) : idOf(value);
  }
  return result;
}
