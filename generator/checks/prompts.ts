import type { Cell } from "../../runtime/definition/policy.js";
import { resourceAt } from "../../runtime/policy/templates.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { listOf } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import type { DraftPrompt } from "../language/prompt.js";
import type { MessageSpec } from "../language/resource-spec.js";
import { neededCells } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { objectSchema } from "../model/field-schema.js";
import { fieldsOf } from "../model/schema-tree.js";
import { hasExactlyOne } from "./exactly-one.js";
import { checkFile, checkPlaceholders } from "./resource-uris.js";

export function checkPrompts(draft: Draft, report: Reporter): void {
  for (const prompt of draft.prompts) {
    const { name, path, spec } = prompt;
    if (typeof spec.input === "string" && !prompt.input && !report.isFlawed(["types", spec.input]))
      report.atValue([...path, "input"], "unknown-type", {
        name: spec.input,
        known: [...draft.types.keys()],
        usual: undefined,
      });
    hasExactlyOne(spec, ["messages", "handler"], path, report);
    const isSound = !report.isFlawed([...path, "input"]) && !report.isFlawed(["types"]);
    const input = isSound ? prompt.input && objectSchema(prompt.input, "incoming") : undefined;
    for (const [index, message] of (spec.messages ?? []).entries())
      checkMessage(message, [...path, "messages", index], { name, input }, draft, report);
    if (input) checkRulesOver(prompt, input, draft, report);
  }
}

function checkMessage(
  message: MessageSpec,
  path: Path,
  { name, input }: { readonly name: string; readonly input: Schema | undefined },
  { spec }: Draft,
  report: Reporter,
): void {
  if (!hasExactlyOne(message, ["text", "resource", "file"], path, report)) return;
  const { text, resource: uri, file, mimeType } = message;
  if (file !== undefined) checkFile(file, [...path, "file"], report);
  else if (mimeType)
    report.atKey([...path, "mimeType"], "misplaced-key", { key: "mimeType", owner: "this message", belongs: "a file" });
  const at = [...path, uri === undefined ? "text" : "resource"];
  if (input)
    checkPlaceholders(text ?? uri ?? "", input, { owner: `the prompt ${name}`, use: "part of a message" }, at, report);
  if (uri === undefined || report.isFlawed(["resources"])) return;
  const known = Object.values(spec.resources ?? {}).map((resource) => ({ uri: resource.uri ?? "" }));
  if (resourceAt(known, uri)) return;
  const fix = `Give one that fits an entry under resources (${listOf(known.map((each) => each.uri)) || "none"}).`;
  report.atValue(at, "bad-uri", { uri, problem: "is the URI of no resource", fix });
}

/** A rule on arguments holds for a prompt that reads one of its cells, and would refuse one without them. */
function checkRulesOver({ name, path, spec }: DraftPrompt, input: Schema, draft: Draft, report: Reporter): void {
  const reads = (spec.needs ?? []).filter((cell) => cell.startsWith("read:")) as Cell[];
  const [tool, known] = [`the prompt ${name}`, [...fieldsOf(input).keys()]];
  for (const rule of draft.rules) {
    if (!rule.arguments || report.isFlawed(rule.path)) continue;
    if (reads.some((cell) => rule.cells.includes(cell))) {
      for (const key of new Set(rule.arguments.flat().map((entry) => entry.key.split(".")[0] ?? "")))
        if (!known.includes(key)) report.atKey([...path, "needs"], "unknown-argument", { name: key, known, tool });
      continue;
    }
    const named = draft.tools.filter((each) => rule.spec.tools?.includes(each.name)).flatMap(neededCells);
    const cell = spec.handler && reads.find((each) => named.includes(each));
    if (cell) report.atKey([...rule.path, "tools"], "rule-leaves-out", { rule: rule.name, tool, cell });
  }
}
