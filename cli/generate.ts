import { relative, resolve } from "node:path";
import type { Model } from "../generator/model/model.js";
import { applyChange, editorSchemaChanges, type FileChange, findChanges } from "../generator/output/changes.js";
import { Refusal } from "../runtime/command-line/program.js";
import { requireModels } from "./compile.js";

export interface GenerateOptions {
  readonly out: string;
  readonly check?: boolean;
}

const shown = (file: string): string => relative(process.cwd(), file);

export function generate(specs: readonly string[], options: GenerateOptions): Promise<void> {
  return generateModels(requireModels(specs.length > 0 ? specs : ["spec"]), options, process.stdout);
}

export async function generateModels(
  models: readonly Model[],
  { out, check }: GenerateOptions,
  report: NodeJS.WritableStream,
): Promise<void> {
  const plans = new Map<string, FileChange[]>();
  for (const model of models) {
    const folder = resolve(out, model.catalogue.command);
    if (plans.has(folder))
      throw new Refusal(`Two specs would be written to ${shown(folder)}. Give one another server.name.`);
    plans.set(folder, await findChanges(model, folder));
  }
  const changes = [...plans.values(), editorSchemaChanges(resolve(out))].flat();

  if (check) {
    for (const { file } of changes) report.write(`stale: ${shown(file)}\n`);
    if (changes.length > 0)
      throw new Refusal("The generated code is stale. Run `toolwright generate`, and commit what it writes.");
    process.stderr.write("The generated code is up to date.\n");
    return;
  }
  const foreign = changes.find(({ kind }) => kind === "foreign");
  if (foreign)
    throw new Refusal(
      `${shown(foreign.file)} is not generated, and would be overwritten. Move it, or choose another --out.`,
    );
  for (const change of changes) applyChange(change);

  for (const [folder, planned] of plans) {
    const count = planned.filter(({ kind }) => kind !== "stub").length;
    report.write(
      `${shown(folder)}: ${count === 0 ? "up to date" : `${count} ${count === 1 ? "file" : "files"} changed`}\n`,
    );
    for (const { kind, file } of planned)
      if (kind === "stub") report.write(`${shown(file)}: a new stub, yours to fill in\n`);
  }
}
