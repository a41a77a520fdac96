import type { ListedTool } from "../../runtime/definition/catalogue.js";
import type { Cell, Policy } from "../../runtime/definition/policy.js";
import { openWays } from "../../runtime/policy/decide.js";
import { cellsOf } from "../../runtime/policy/roles.js";
import { VERBS } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { rulesOver, ruleText } from "../explain/rule-words.js";
import { keywordsIn, ledBy } from "../keywords/all-keywords.js";
import { neededCells } from "../language/tool.js";
import { promptAsTool, resourceAsTool, resourcesIn } from "../model/as-tools.js";
import type { Model, ToolModel } from "../model/model.js";
import { formOf } from "../model/published-union.js";
import { innermost, isNeeded, withoutSecretValues } from "../model/schema-tree.js";
import { NOTICE, type OutputFile } from "./output-file.js";
import { fillTemplate } from "./template.js";

const FLAGS = ["enum", "notBlank", "keepNull", "secret"] as const;
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"] as const;
const NOTED = ledBy(...FLAGS, "default", ...BOUNDS, "minItems", "maxItems");

export function emitReference(model: Model): OutputFile[] {
  const { catalogue, policy, tools, config } = model;
  const { name, version, instructions, ignoredArguments = [], http, pipe } = catalogue;
  const view = {
    notice: NOTICE,
    name: markdownText(name),
    version: markdownText(version),
    instructions: instructions && markdownText(instructions),
    http: http && { ...http, path: markdownText(http.path), protocols: http.protocols.join(", ") },
    pipe: pipe && { tokenEnv: markdownText(pipe.tokenEnv), protocols: pipe.protocols.join(", ") },
    ignoredArguments: markdownText(ignoredArguments.join(", ")),
    config:
      config &&
      fieldRows(config, "").map((row) => ({
        ...row,
        env: config.properties?.[row.name.slice(1, -1)]?.env,
      })),
    roles: Object.entries(policy.roles).map(([role, cells]) => ({
      name: markdownText(role) + (role === policy.defaultRole ? " (default)" : ""),
      verbs: VERBS.map((verb) =>
        markdownText(policy.resources.filter((resource) => cells.includes(`${verb}:${resource}`)).join(", ")),
      ),
    })),
    switches: Object.entries(policy.switches).map(([name, { guards, default: isOn }]) => ({
      name: markdownText(name),
      guards: cells(guards),
      isOn,
    })),
    tools: tools.map((tool, at) => toolView(tool, catalogue.tools[at] as ListedTool, policy)),
    resources: model.resources?.map((resource) => ({
      ...toolView(resourceAsTool(resource, model).tool, resource, policy),
      ...{ name: resource.name, uri: resource.uri, tool: resource.tool },
      mimeType: resource.mimeType && markdownText(resource.mimeType),
    })),
    prompts: model.prompts?.map((prompt) => ({
      ...toolView(promptAsTool(prompt, model).tool, prompt, policy),
      name: prompt.name,
      resources: [...new Set(resourcesIn(prompt, model).map(({ name }) => `\`${name}\``))].join(", "),
    })),
  };
  return [{ path: "reference.md", text: fillTemplate("reference.md", view) }];
}

function toolView(tool: ToolModel, listed: Pick<ListedTool, "description">, policy: Policy): object {
  const { name, needsByType, input, output, external } = tool;
  const needs = cells(neededCells(tool));
  const roles = Object.keys(policy.roles).filter(
    (role) => openWays(policy, tool, { cells: cellsOf(policy, role), switchedOff: [] }).length > 0,
  );
  return {
    name,
    external,
    rules: rulesOver(policy, tool).map((rule) => markdownText(ruleText(rule))),
    description: markdownText(listed.description),
    needs: needsByType ? `the cell for its type, of ${needs}` : needs || "no cell",
    roles: markdownText(roles.join(", ") || "none"),
    arguments: fieldRows(input, ""),
    result: output && [...new Set(fieldRows(output, "").flatMap((row) => (row.isLeaf ? row.name : [])))].join(", "),
  };
}

interface FieldRow {
  readonly name: string;
  readonly type: string;
  readonly isRequired: boolean;
  readonly isLeaf: boolean;
  readonly notes: string;
}

function fieldRows(schema: Schema, prefix: string): FieldRow[] {
  if (schema.anyOf) return schema.anyOf.flatMap((variant) => fieldRows(variant, prefix));
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const [item, list] = innermost(field);
    const inner = fieldRows(item, `${prefix}${name}${list}.`);
    const notes = keywordsIn(withoutSecretValues({ ...item, ...field }), NOTED).map(([each, value]) =>
      each.noted?.(value, each.name),
    );
    const row = {
      name: `\`${prefix}${name}\``,
      type: markdownText(item.type && !item.additionalProperties ? `${item.type}${list}` : formOf(field)),
      isRequired: isNeeded(schema, name),
      isLeaf: inner.length === 0,
      notes: markdownText([field.description, notes.filter(Boolean).join("; ")].filter(Boolean).join(" ")),
    };
    return [row, ...inner];
  });
}

function cells(list: readonly Cell[]): string {
  return list.map((cell) => `\`${cell}\``).join(", ");
}

/** Text from the spec, on one line and with no meaning in Markdown or HTML. */
export function markdownText(raw: string): string {
  return raw
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>|&~#]|\b_|_\b|^[-+]|(?<=^\d+)[.)](?= )/g, "\\$&");
}
