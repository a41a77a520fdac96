import type { ListedTool } from "../../runtime/definition/catalogue.js";
import type { Cell, Policy, Verb } from "../../runtime/definition/policy.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Model, ToolModel } from "../model/model.js";
import { NOTICE, type OutputFile } from "./output-file.js";
import { fillTemplate } from "./template.js";

const VERBS: readonly Verb[] = ["read", "create", "update", "delete"];
const RULES = [
  "default",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "pattern",
  "format",
  "clip",
] as const;

export function emitReference({ catalogue, policy, tools }: Model): OutputFile[] {
  const { name, version, instructions, http, pipe } = catalogue;
  const view = {
    notice: NOTICE,
    name: text(name),
    version: text(version),
    instructions: instructions && text(instructions),
    http: http && { path: text(http.path), protocols: http.protocols.join(", ") },
    pipe: pipe && { tokenEnv: text(pipe.tokenEnv), protocols: pipe.protocols.join(", ") },
    roles: Object.entries(policy.roles).map(([role, cells]) => ({
      name: text(role) + (role === policy.defaultRole ? " (default)" : ""),
      verbs: VERBS.map((verb) =>
        text(policy.resources.filter((resource) => cells.includes(`${verb}:${resource}`)).join(", ")),
      ),
    })),
    switches: Object.entries(policy.switches).map(([name, { guards, default: isOn }]) => ({
      name: text(name),
      guards: cells(guards),
      isOn,
    })),
    tools: tools.map((tool, at) => toolView(tool, catalogue.tools[at] as ListedTool, policy)),
  };
  return [{ path: "reference.md", text: fillTemplate("reference.md", view) }];
}

function toolView(
  { name, needs = [], needsByType, input, output }: ToolModel,
  listed: ListedTool,
  policy: Policy,
): object {
  const byType = Object.values(needsByType ?? {});
  const canCall = (held: readonly Cell[]): boolean =>
    needsByType ? byType.some((cell) => held.includes(cell)) : needs.every((cell) => held.includes(cell));
  const roles = Object.entries(policy.roles).flatMap(([role, held]) => (canCall(held) ? role : []));
  return {
    name,
    description: text(listed.description),
    needs: needsByType ? `the cell for its type, of ${cells(byType)}` : cells(needs) || "no cell",
    roles: text(roles.join(", ") || "none"),
    arguments: fieldRows(input, "").map((row) => ({ ...row, isRequired: row.isRequired && !row.hasDefault })),
    result:
      output &&
      [
        ...new Set(
          fieldRows(output, "")
            .filter(({ isLeaf }) => isLeaf)
            .map(({ name }) => name),
        ),
      ].join(", "),
  };
}

interface FieldRow {
  readonly name: string;
  readonly type: string;
  readonly isRequired: boolean;
  readonly hasDefault: boolean;
  readonly isLeaf: boolean;
  readonly notes: string;
}

function fieldRows(schema: Schema, prefix: string): FieldRow[] {
  if (schema.anyOf) return schema.anyOf.flatMap((variant) => fieldRows(variant, prefix));
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const value = { ...field, ...field.items };
    const list = field.items ? "[]" : "";
    const inner = fieldRows(field.items ?? field, `${prefix}${name}${list}.`);
    const rules = RULES.flatMap((rule) => (value[rule] === undefined ? [] : `${rule} ${JSON.stringify(value[rule])}`));
    const flags = [
      value.enum && `one of ${value.enum.join(", ")}`,
      value.notBlank && "not blank",
      field.secret && (field.secret === true ? "secret" : "may be secret"),
    ];
    const row = {
      name: `\`${prefix}${name}\``,
      type: text(`${value.type}${list}`),
      isRequired: schema.required?.includes(name) ?? false,
      hasDefault: field.default !== undefined,
      isLeaf: inner.length === 0,
      notes: text([field.description, [...flags, ...rules].filter(Boolean).join("; ")].filter(Boolean).join(" ")),
    };
    return [row, ...inner];
  });
}

function cells(list: readonly Cell[]): string {
  return list.map((cell) => `\`${cell}\``).join(", ");
}

/** Text from the spec, on one line and with no meaning in Markdown or HTML. */
function text(raw: string): string {
  return raw
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>|&~#]|\b_|_\b|^[-+]|(?<=^\d+)[.)](?= )/g, "\\$&");
}
