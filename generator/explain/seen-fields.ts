import { onlyReads } from "../../runtime/policy/decide.js";
import { revealingRole } from "../../runtime/policy/fields.js";
import { isRevealedTo } from "../../runtime/policy/secrets.js";
import { quoted } from "../diagnostics/wording.js";
import { conditionsText } from "../keywords/conditions.js";
import { type Field, walkFields } from "../language/field.js";
import { labelModel } from "../language/label-spec.js";
import { fieldSchema } from "../model/field-schema.js";
import type { Model } from "../model/model.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import type { SeenField } from "./explanation.js";
import type { SpecLines } from "./spec-lines.js";
import { fieldsReached, type ToolWay } from "./ways.js";

/** The declared fields that a call returns to `roles`, which are those that hold its cells. */
export function seenFields(way: ToolWay, roles: readonly string[], model: Model, lines: SpecLines): SeenField[] {
  if (roles.length === 0) return [];
  const { verb } = way.tool.action;
  const all = walkFields(returned(way, model, lines), ({ inner }) => inner, way.record ? `${way.record}.` : "");
  return [...all].flatMap(([field, name]) => {
    if (field.inner || (field.spec.secret === true && TOOL_VERBS[verb].omitsSecrets)) return [];
    const schema = fieldSchema(field, "stored");
    const { secret } = schema;
    const maskedFor = secret ? roles.filter((role) => !isRevealedTo(schema, revealingRole(verb, role))) : [];
    const shownTo = roles.filter((role) => !maskedFor.includes(role));
    const masking = `masked for ${maskedFor.join(", ")}${typeof secret === "object" ? ` when ${conditionsText(secret)}` : ""}`;
    const label = labelModel(field.spec.label);
    const text = [
      ...(shownTo.length > 0 ? [`${secret ? "revealed" : "shown"} to ${shownTo.join(", ")}`] : []),
      ...(maskedFor.length > 0 ? [masking] : []),
      ...(label ? [`labelled ${quoted(Object.values(label))}`] : []),
    ].join("; ");
    const keyword = !secret ? [] : [shownTo.length > 0 ? "revealTo" : "secret"];
    return {
      field: name,
      ...(label && { label }),
      shownTo,
      maskedFor,
      text,
      at: lines.at([...field.path, ...keyword]),
    };
  });
}

function returned(way: ToolWay, { records }: Model, { draft }: SpecLines): readonly Field[] {
  const record = records.find(({ name }) => name === way.record);
  if (!record) return draft.tools.find(({ name }) => name === way.tool.name)?.output?.fields ?? [];
  const names = onlyReads(way) ? fieldsReached(way, record) : [];
  return draft.records.get(record.name)?.declared.fields.filter(({ name }) => names.includes(name)) ?? [];
}
