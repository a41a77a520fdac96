import type { Schema } from "../../runtime/schema/schema.js";
import type { FieldSet } from "../language/field.js";
import type { Path } from "../load/tree.js";
import type { Model } from "../model/model.js";
import type { Call } from "./calls.js";
import { conditionsOf, conditionsText } from "./condition-text.js";
import type { SeenField } from "./explanation.js";
import { reachedFields } from "./reached-fields.js";
import type { SpecLines } from "./spec-lines.js";

interface Leaf {
  readonly name: string;
  readonly schema: Schema;
  readonly path: Path;
}

/** The declared fields that a call returns to `roles`, which are those that hold its cells. */
export function seenFields(call: Call, roles: readonly string[], model: Model, lines: SpecLines): SeenField[] {
  if (roles.length === 0) return [];
  const { verb } = call.tool.action;
  const mayReveal = verb === "read" || verb === "handler";
  return returned(call, model, lines).map(({ name, schema: { secret, revealTo = [] }, path }) => {
    const maskedFor = secret ? roles.filter((role) => !(mayReveal && revealTo.includes(role))) : [];
    const shownTo = roles.filter((role) => !maskedFor.includes(role));
    const masking = `masked for ${maskedFor.join(", ")}${typeof secret === "object" ? ` when ${conditionsText(conditionsOf(secret))}` : ""}`;
    const text = [
      ...(shownTo.length > 0 ? [`${secret ? "revealed" : "shown"} to ${shownTo.join(", ")}`] : []),
      ...(maskedFor.length > 0 ? [masking] : []),
    ].join("; ");
    const keyword = !secret ? [] : [shownTo.length > 0 ? "revealTo" : "secret"];
    return { field: name, shownTo, maskedFor, text, at: lines.at([...path, ...keyword]) };
  });
}

function returned(call: Call, { records }: Model, { draft }: SpecLines): Leaf[] {
  const { name, action, output } = call.tool;
  if (action.verb === "handler") return leaves(output, draft.tools.find((tool) => tool.name === name)?.output, "");
  const record = records.find((each) => each.name === call.record);
  if (!record || action.verb === "create" || action.verb === "update") return [];
  const names = reachedFields(call, record);
  const all = leaves(record.fields, draft.records.get(record.name)?.declared, `${record.name}.`, names);
  // A hit holds no secret, not even as a mask.
  return action.verb === "search" ? all.filter(({ schema }) => schema.secret !== true) : all;
}

function leaves(holder: Schema | undefined, set: FieldSet | undefined, prefix: string, only?: string[]): Leaf[] {
  return (set?.fields ?? []).flatMap(({ name, path, inner }) => {
    const schema = holder?.properties?.[name];
    if (!schema || only?.includes(name) === false) return [];
    let [value, place] = [schema, prefix + name];
    while (value.items) [value, place] = [value.items, `${place}[]`];
    return inner && value.properties ? leaves(value, inner, `${place}.`) : [{ name: prefix + name, schema, path }];
  });
}
