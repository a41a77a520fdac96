import { onlyReads } from "../../runtime/policy/decide.js";
import { filledIn, placeholdersIn, uriParts } from "../../runtime/policy/templates.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftTool } from "../language/tool.js";
import { neededCells } from "../language/tool.js";
import { whyUnusable } from "../load/file-content.js";
import type { Path } from "../load/tree.js";
import { fieldsOf, isNeeded } from "../model/schema-tree.js";
import { soundInput } from "./arguments.js";
import { hasExactlyOne } from "./exactly-one.js";

/** Each entry under `resources` is a file, or a tool that only reads and whose arguments its URI gives. */
export function checkResourceUris({ spec, tools }: Draft, report: Reporter): void {
  const forms = new Map<string, string>();
  for (const [name, resource] of Object.entries(spec.resources ?? {})) {
    const path = ["resources", name];
    const { uri = "" } = resource;
    const badUri = (problem: string, fix: string): void =>
      report.atValue([...path, "uri"], "bad-uri", { uri, problem, fix });
    const variables = placeholdersIn(uri);
    const form = filledIn(uri, () => "{}");
    if (uriParts(uri).some((part) => placeholdersIn(part).length > 1))
      badUri("has two arguments in one part, so a URI could be read in two ways", "Put a / between them.");
    else if (new Set(variables).size < variables.length) badUri("names an argument twice", "Name each once.");
    else if (forms.has(form)) badUri(`is also the URI of ${forms.get(form)}`, "Give each resource its own.");
    if (uri) forms.set(form, name);
    if (!hasExactlyOne(resource, ["tool", "file"], path, report)) continue;

    if (resource.file !== undefined) {
      checkFile(resource.file, [...path, "file"], report);
      if (variables.length > 0) badUri("has an argument, and a file takes none", "Remove it, or use a tool.");
      continue;
    }
    const tool = tools.find((each) => each.name === resource.tool);
    if (!tool && !report.isLost(["tools", resource.tool ?? ""]))
      report.atValue([...path, "tool"], "unknown-tool", {
        name: resource.tool ?? "",
        known: tools.map((each) => each.name),
      });
    const input = tool && soundInput(tool, report);
    if (!tool || !input) continue;

    const reason = whyUnfit(tool);
    if (reason) report.atValue([...path, "tool"], "unfit-tool", { tool: tool.name, reason });
    if (resource.needs && tool.mixed) {
      const details = {
        key: "needs",
        owner: `${name}, whose tool is over several records`,
        belongs: "other resources",
      };
      report.atKey([...path, "needs"], "misplaced-key", details);
    }
    if (reason || report.isFlawed([...path, "uri"])) continue;
    checkPlaceholders(uri, input, { owner: tool.name, use: "part of a URI" }, [...path, "uri"], report);
    const lacking = [...fieldsOf(input).keys()].filter((each) => isNeeded(input, each) && !variables.includes(each));
    if (lacking.length > 0 && !report.isFlawed([...path, "uri"]))
      badUri(`lacks ${lacking.join(" and ")}, which ${tool.name} needs`, `Put {${lacking[0]}} in it.`);
  }
}

function whyUnfit(tool: DraftTool): string | undefined {
  const { confirm, external, hints } = tool.spec;
  const write = neededCells(tool).find((cell) => !cell.startsWith("read:"));
  if (write) return `needs ${write}`;
  if (!(hints?.readOnlyHint ?? onlyReads({ ...tool, external })))
    return "may change something, unless its readOnlyHint says otherwise";
  return confirm ? "has confirm" : undefined;
}

export function checkFile(file: string, path: Path, report: Reporter): void {
  const reason = whyUnusable(report.fileAt(path));
  if (reason) report.atValue(path, "bad-file", { file, reason });
}

/** Each `{name}` of a template is an argument that may be shown. */
export function checkPlaceholders(
  template: string,
  input: Schema,
  { owner, use }: { readonly owner: string; readonly use: string },
  path: Path,
  report: Reporter,
): void {
  const fields = fieldsOf(input);
  for (const name of new Set(placeholdersIn(template))) {
    const field = fields.get(name);
    if (!field) report.atValue(path, "unknown-argument", { name, known: [...fields.keys()], tool: owner });
    else if (holdsSecret(field)) report.atValue(path, "secret-exposed", { field: name, use });
  }
}

const holdsSecret = ({ secret, items, properties = {} }: Schema): boolean =>
  secret !== undefined || [...Object.values(properties), ...(items ? [items] : [])].some(holdsSecret);
