import { inputOfOne } from "../../runtime/policy/fields.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { confirmModel } from "../language/confirm-spec.js";
import type { Draft } from "../language/draft.js";
import type { DraftTool } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { fieldsOf, innermost } from "../model/schema-tree.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";

/** The arguments of one call of the tool, unless a mistake keeps them from being known. */
export function soundInput(tool: DraftTool, report: Reporter): Schema | undefined {
  const paths = [tool.path, ["types"], ...tool.records.map(({ path }) => path)];
  if (!tool.verb || paths.some((path) => report.isFlawed(path))) return undefined;
  return inputOfOne(TOOL_VERBS[tool.verb].signature(tool));
}

/** The schema of one value of the argument that `key` names, with dots into objects. It reports one that has none. */
export function findArgument(
  key: string,
  input: Schema,
  tool: DraftTool,
  path: Path,
  report: Reporter,
): Schema | undefined {
  let holder = input;
  for (const name of key.split(".")) {
    const field = fieldsOf(holder).get(name) ?? holder.additionalProperties;
    if (!field) report.atKey(path, "unknown-argument", { name, known: [...fieldsOf(holder).keys()], tool: tool.name });
    else if (field.secret) report.atKey(path, "secret-exposed", { field: key, use: "tested by a rule" });
    if (!field || field.secret) return undefined;
    holder = { ...innermost(field)[0], html: field.html };
  }
  if (holder.type && holder.type !== "object") return holder;
  const [reason, wanted] = [holder.type ? "is an object" : "has no single type", "an argument with plain values"];
  report.atKey(path, "unfit-field", { field: key, use: "tested by a rule", reason, wanted });
  return undefined;
}

/** Each `{name}` in a question is an argument of its tool. */
export function checkQuestions({ tools }: Draft, report: Reporter): void {
  for (const tool of tools) {
    const { message = "" } = confirmModel(tool.spec.confirm) ?? {};
    if (!tool.verb || !soundInput(tool, report)) continue;
    for (const [, key = ""] of message.matchAll(/\{([\w.]+)\}/g)) {
      let holder: Schema | undefined = TOOL_VERBS[tool.verb].signature(tool).input;
      for (const name of key.split(".")) {
        const [known, next]: [string[], Schema | undefined] = [
          [...fieldsOf(holder).keys()],
          fieldsOf(holder).get(name),
        ];
        holder = next ?? holder.additionalProperties;
        if (holder) continue;
        report.atValue([...tool.path, "confirm", "message"], "unknown-argument", { name, known, tool: tool.name });
        break;
      }
    }
  }
}
