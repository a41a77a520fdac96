import { CHECKS } from "./checks/all-checks.js";
import type { Diagnostic } from "./diagnostics/diagnostic.js";
import { Findings, TooManyErrors } from "./diagnostics/findings.js";
import { Reporter } from "./diagnostics/reporter.js";
import { readDraft } from "./language/draft.js";
import { SECTIONS } from "./language/spec.js";
import { validateShape } from "./language/validate-shape.js";
import { loadSpec } from "./load/load-spec.js";
import { buildModel } from "./model/build-model.js";
import type { Model } from "./model/model.js";

export interface Compiled {
  /** Set only if no diagnostic is an error. */
  readonly model?: Model;
  readonly diagnostics: Diagnostic[];
}

/** Loads and checks the spec at `path`, which is a YAML file or a folder of them. */
export function compileSpec(path: string): Compiled {
  const findings = new Findings();
  let model: Model | undefined;
  try {
    model = checkedModel(path, findings);
  } catch (error) {
    if (!(error instanceof TooManyErrors)) throw error;
  }
  return { ...(model && { model }), diagnostics: findings.inReadingOrder() };
}

function checkedModel(path: string, findings: Findings): Model | undefined {
  const loaded = loadSpec(path, findings);
  if (!loaded) return undefined;
  const report = new Reporter(loaded.root, findings);
  if (!loaded.complete) for (const section of SECTIONS) report.lose([section]);
  const spec = validateShape(loaded.root, report);
  if (!spec) return undefined;
  const draft = readDraft(spec);
  for (const check of CHECKS) check(draft, report);
  return findings.hasErrors() ? undefined : buildModel(draft, loaded.root);
}
