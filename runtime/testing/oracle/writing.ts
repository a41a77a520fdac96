import { ToolError } from "../../base/tool-error.js";
import type { RecordDefinition } from "../../definition/record.js";
import { conditionsOf, type When } from "../../schema/condition.js";
import { fieldsOf, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { findVisible, type RawRow } from "../rig/rows.js";
import type { Attempt } from "../trial.js";
import { applies } from "./conditions.js";
import { holdsMask, partnersOf } from "./partners.js";
import type { Viewer } from "./rules.js";
import { masked } from "./view.js";

function refuse(why: string): never {
  throw new ToolError("invalid_arguments", why);
}

export function clearedBy({ tool, input }: Attempt): string[] {
  const isAField = tool.records.some(({ fields }) => own(fields.properties, "clear"));
  return tool.cell === "update" && !isAField ? ((input.clear ?? []) as string[]) : [];
}

/** The fields that a create, or an update of `row`, should leave, before any HTML is cleaned. It throws a refusal. */
export async function writtenFields(call: Attempt, record: RecordDefinition, row: RawRow | undefined): Promise<Values> {
  const names = Object.keys(record.fields.properties ?? {});
  const before = row && pick(row.values, names);
  const input = pick(call.input, row ? names.filter((name) => !call.tool.keys.includes(name)) : names);

  const defaults = fieldsOf(record.fields).flatMap(([name, field]) =>
    field.default === undefined ? [] : [[name, field.default]],
  );
  const sent: Values = {
    ...(before ? masked(record.fields, before) : { ...Object.fromEntries(defaults), ...fromCreator(call, record) }),
    ...input,
  };
  for (const name of clearedBy(call)) delete sent[name];
  const after = linked(call, record, before, unmasked(record.fields, sent, before));
  if (!record.hooks) return after;

  // `after` is copied apart from the others, since a hook may change it in place.
  const caller = { account: call.account, role: call.actor.role, claims: call.claims };
  const write = { ...structuredClone({ before, input, caller }), after: structuredClone(after) };
  const hooked = JSON.parse(JSON.stringify(pick((await record.hooks(write)) ?? write.after, names)));
  for (const [name, field] of fieldsOf(record.fields)) {
    if (hooked[name] === null) delete hooked[name];
    const isKept = [own(sent, name)].flat().includes(MASK) && own(hooked, name) !== undefined;
    const lapses = (when: When | undefined): boolean => applies(when, after) && !applies(when, hooked);
    if (isKept && (lapses(field.secret) || lapses(openConditions(name, field))))
      refuse("the hook would unmask a secret");
  }
  return hooked;
}

/** The values of the fields with `from`. One whose claim is missing is `undefined`. */
export function creatorsValues({ account, claims }: Viewer, { fields }: RecordDefinition): Values {
  const filled = fieldsOf(fields).flatMap(([name, { from }]) =>
    from ? [[name, "claim" in from ? own(claims, from.claim) : account]] : [],
  );
  return Object.fromEntries(filled);
}

function fromCreator(viewer: Viewer, record: RecordDefinition): Values {
  const values = creatorsValues(viewer, record);
  if (record.fields.required?.some((name) => name in values && values[name] === undefined))
    throw new ToolError("forbidden", "a claim is missing");
  return pick(values, Object.keys(values));
}

/** The conditions that the caller can work out: those that do not test the secret itself. */
function openConditions(name: string, { secret }: Schema): When {
  return secret === true || conditionsOf(secret).filter(({ field }) => field !== name);
}

/** Each mask stands for the stored value, which `stored` holds. */
function unmasked(schema: Schema, sent: Values, stored: Values | undefined, isItem = false): Values {
  const result = { ...sent };
  for (const [name, field] of fieldsOf(schema)) {
    const [value, earlier] = [own(sent, name), own(stored, name)];
    if (!holdsMask({ properties: { [name]: field } }, sent)) continue;
    if (!stored || earlier === undefined) refuse("there is no stored value to keep");
    if (field.secret) {
      const open = openConditions(name, field);
      if (isItem && conditionsOf(open).some((test) => own(stored, test.field) !== own(sent, test.field)))
        refuse("there is no stored value under that label");
      const isWhole = [value].flat().filter((each) => each === MASK).length >= [earlier].flat().length;
      const staysHidden = applies(open, sent) || (!applies(open, stored) && isWhole);
      if (applies(field.secret, stored) && !staysHidden) refuse("a stored secret would be unmasked");
      result[name] = Array.isArray(value) ? unmaskedTexts(value, earlier as unknown[]) : earlier;
    } else if (Array.isArray(value)) result[name] = unmaskedItems(field.items ?? {}, value, earlier as Values[]);
    else result[name] = unmasked(field, value as Values, earlier as Values);
  }
  return result;
}

/** Plain secrets have only their order: either every one is kept, or each is kept or replaced where it stands. */
function unmaskedTexts(sent: unknown[], stored: unknown[]): unknown[] {
  const waiting = [...stored];
  if (sent.filter((each) => each === MASK).length === stored.length)
    return sent.map((each) => (each === MASK ? waiting.shift() : each));
  if (sent.length !== stored.length) refuse("it is not clear which secrets are kept");
  return sent.map((each, index) => (each === MASK ? stored[index] : each));
}

function unmaskedItems(schema: Schema, items: Values[], stored: Values[]): Values[] {
  // Copies, since an item that was sent twice may be one object.
  const [read, sent] = [stored.map((item) => masked(schema, item)), items.map((item) => ({ ...item }))];
  const partners = sent.some((item) => holdsMask(schema, item)) ? partnersOf(schema, read, sent) : [];
  return sent.map((item, index) => {
    if (!holdsMask(schema, item)) return item;
    const partner = partners[index] ?? refuse("a mask stands for no one item beyond doubt");
    return unmasked(schema, item, stored[partner], true);
  });
}

function linked(call: Attempt, record: RecordDefinition, before: Values | undefined, fields: Values): Values {
  const result = { ...fields };
  for (const [name, { references }] of fieldsOf(record.fields)) {
    const value = own(fields, name);
    if (references === undefined || value === undefined) continue;
    const held = [own(before, name)].flat();
    const idOf = (id: unknown): unknown =>
      findVisible(call.before, references, id, call)?.id ??
      held.find((known) => known !== undefined && (known === id || known === String(id).toLowerCase())) ??
      refuse(`${name} refers to no row`);
    if (value === "" && !record.fields.required?.includes(name)) delete result[name];
    else result[name] = Array.isArray(value) ? value.map(idOf) : idOf(value);
  }
  return result;
}
