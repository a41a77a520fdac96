import { didYouMean, listOf } from "../generator/diagnostics/wording.js";
import { explainResources } from "../generator/explain/explain-resources.js";
import { explainTool } from "../generator/explain/explain-tool.js";
import { reportLines } from "../generator/explain/report.js";
import { readSpecLines } from "../generator/explain/spec-lines.js";
import { findSpecs } from "../generator/load/spec-files.js";
import { Refusal } from "../runtime/command-line/program.js";
import { printable } from "../runtime/text/printable.js";
import { requireModel } from "./compile.js";

export interface ExplainOptions {
  readonly role?: string;
  readonly tool?: string;
  readonly json?: boolean;
}

export function explain(spec: string, { role, tool, json }: ExplainOptions): void {
  const model = requireModel(spec);
  const lines = readSpecLines(findSpecs(spec)[0] ?? spec);
  const roles = chosen("role", role, Object.keys(model.policy.roles));
  const tools = new Set(
    chosen(
      "tool",
      tool,
      model.tools.map(({ name }) => name),
    ),
  );
  const explanations = model.tools
    .filter(({ name }) => tools.has(name))
    .map((each) => explainTool(each, roles, model, lines))
    .concat(explainResources(roles, model, lines, tool));
  const text = json ? JSON.stringify(explanations, null, 2) : reportLines(explanations).map(printable).join("\n");
  process.stdout.write(`${text}\n`);
}

function chosen(kind: string, name: string | undefined, known: readonly string[]): readonly string[] {
  if (name === undefined) return known;
  if (known.includes(name)) return [name];
  throw new Refusal(
    `The spec has no ${kind} ${name}.${didYouMean(name, known)} Its ${kind}s: ${listOf(known) || "none"}.`,
  );
}
