import { join } from "node:path";
import { Document, isMap, isPair, isScalar, LineCounter, type Pair, parseDocument, visit, type YAMLMap } from "yaml";
import { compileSpec } from "../compile-spec.js";
import type { Spec } from "../language/spec.js";
import { inScratchFolder, writeFiles } from "../output/scratch-folder.js";

const STYLE = { lineWidth: 120, flowCollectionPadding: true } as const;
/** One mistake can hide another, as a broken pattern hides a default that does not fit. */
const MOST_ROUNDS = 10;

export interface CheckedYaml {
  readonly text: string;
  readonly losses: readonly string[];
}

/**
 * Writes a spec as YAML, without each key that `check` refuses. A live server's defaults, patterns and bounds may be
 * wrong in every way that a maintainer's can, and the checks already know them all.
 */
export function checkedYaml(spec: Spec): Promise<CheckedYaml> {
  return inScratchFolder((folder) => {
    const losses: string[] = [];
    let text = styled(spec);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      writeFiles(folder, [{ path: "spec.yaml", text }]);
      const errors = compileSpec(join(folder, "spec.yaml")).diagnostics.filter(({ severity }) => severity === "error");
      if (errors.length === 0) break;
      const lineCounter = new LineCounter();
      const document = parseDocument(text, { lineCounter });
      for (const { line, column, message } of errors) {
        const removed = removeKeyAt(document, (lineCounter.lineStarts[line - 1] ?? 0) + column - 1);
        if (removed) losses.push(`${removed.join(".")} is left out: ${message}`);
      }
      text = document.toString(STYLE);
    }
    return { text, losses };
  });
}

function styled(spec: Spec): string {
  const document = new Document(spec, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node) {
      const isFlat = node.items.every((item) => isScalar(isPair(item) ? item.value : item));
      node.flow = isFlat && JSON.stringify(node).length < 100;
    },
  });
  return document.toString(STYLE);
}

/** Removes the innermost key within a tool's input or output whose text holds `offset`, and gives its path. */
function removeKeyAt(document: Document, offset: number): string[] | undefined {
  let found: { readonly map: YAMLMap; readonly pair: Pair; readonly path: string[] } | undefined;
  const rangeOf = (node: unknown): number[] => (node as { range?: number[] } | null)?.range ?? [];
  visit(document, {
    Pair(_, pair, ancestors) {
      const [[start = 0], [, end = 0]] = [rangeOf(pair.key), rangeOf(pair.value)];
      const map = ancestors.at(-1);
      if (offset < start || offset >= end || !isMap(map)) return visit.SKIP;
      found = { map, pair, path: [...ancestors.filter(isPair), pair].map(({ key }) => String(key)) };
      return undefined;
    },
  });
  if (!found || (found.path[2] !== "input" && found.path[2] !== "output")) return undefined;
  found.map.delete(found.pair.key);
  return found.path.slice(1);
}
