import { CHECKS } from "./checks/all-checks.js";
import type { Diagnostic } from "./diagnostics/diagnostic.js";
import { Diagnostics, TooManyErrors } from "./diagnostics/diagnostics.js";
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
  const diagnostics = new Diagnostics();
  let model: Model | undefined;
  try {
    model = checkedModel(path, diagnostics);
  } catch (error) {
    if (!(error instanceof TooManyErrors)) throw error;
  }
  return { ...(model && { model }), diagnostics: diagnostics.inReadingOrder() };
}

function checkedModel(path: string, diagnostics: Diagnostics): Model | undefined {
  const loaded = loadSpec(path, diagnostics);
  if (!loaded) return undefined;
  const report = new Reporter(loaded.root, diagnostics);
  if (!loaded.complete) for (const section of SECTIONS) report.lose([section]);
  const spec = validateShape(loaded.root, report);
  if (!spec) return undefined;
  const draft = readDraft(spec);
  for (const check of CHECKS) check(draft, report);
  return diagnostics.hasErrors() ? undefined : buildModel(draft, loaded.root, path);
}
