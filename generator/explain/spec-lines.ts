import { Diagnostics } from "../diagnostics/diagnostics.js";
import { lineAt } from "../diagnostics/position.js";
import { type Draft, readDraft } from "../language/draft.js";
import type { Spec } from "../language/spec.js";
import { loadSpec } from "../load/load-spec.js";
import { entryAt, type Path, plainData } from "../load/tree.js";

/** A spec as it was written, since the model keeps no positions. */
export interface SpecLines {
  readonly draft: Draft;
  /** `file:line` of the key at `path`, or of the last one on the way to it. */
  at(path: Path): string;
}

/** Takes a spec in which the checks have found no error. */
export function readSpecLines(spec: string): SpecLines {
  const root = loadSpec(spec, new Diagnostics())?.root;
  if (!root) throw new Error(`${spec} has changed since it was checked.`);
  return {
    draft: readDraft(plainData(root) as Spec),
    at(path) {
      const { keyAt } = entryAt(root, path);
      return `${keyAt.source.file}:${lineAt(keyAt).line}`;
    },
  };
}
