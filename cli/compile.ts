import { compileSpec } from "../generator/compile-spec.js";
import type { Diagnostic } from "../generator/diagnostics/diagnostic.js";
import { renderDiagnostic } from "../generator/diagnostics/render.js";
import { findSpecs } from "../generator/load/spec-files.js";
import type { Model } from "../generator/model/model.js";
import { Refusal } from "../runtime/command-line/program.js";

export interface CompiledSpecs {
  readonly models: readonly Model[];
  readonly diagnostics: readonly Diagnostic[];
  readonly hasErrors: boolean;
}

export function compileAll(paths: readonly string[]): CompiledSpecs {
  const results = [...new Set(paths.flatMap((path) => findSpecs(path)))].map((spec) => compileSpec(spec));
  return {
    models: results.flatMap(({ model }) => model ?? []),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
    hasErrors: results.some(({ model }) => !model),
  };
}

/** The models of the specs, for a command that needs them all to be right. Findings go to standard error. */
export function requireModels(paths: readonly string[], { warn = true } = {}): readonly Model[] {
  const { models, diagnostics, hasErrors } = compileAll(paths);
  for (const diagnostic of warn || hasErrors ? diagnostics : [])
    process.stderr.write(`${renderDiagnostic(diagnostic)}\n\n`);
  if (hasErrors) throw new Refusal(tally(diagnostics));
  return models;
}

export function requireModel(path: string): Model {
  const [model, ...others] = requireModels([path]);
  if (model && others.length === 0) return model;
  throw new Refusal(`${path} holds several specs. Name one of: ${findSpecs(path).join(", ")}`);
}

export function tally(diagnostics: readonly Diagnostic[]): string {
  const count = (severity: Diagnostic["severity"]): string => {
    const found = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return `${found} ${severity}${found === 1 ? "" : "s"}`;
  };
  return diagnostics.length === 0 ? "No mistakes found." : `${count("error")}, ${count("warning")}.`;
}
