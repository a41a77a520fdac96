import { join } from "node:path";
import { Document, isMap, isPair, isScalar, LineCounter, type Pair, parseDocument, visit, type YAMLMap } from "yaml";
import { compileSpec } from "../compile-spec.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Spec } from "../language/spec.js";
import { inScratchFolder, writeFiles } from "../output/scratch-folder.js";

const STYLE = { lineWidth: 120, flowCollectionPadding: true } as const;
/** One mistake can hide another, as a broken pattern hides a default that does not fit. */
const MOST_ROUNDS = 10;

export interface CheckedYaml {
  readonly text: string;
  readonly losses: readonly string[];
}

export interface CheckedFiles {
  readonly texts: ReadonlyMap<string, string>;
  readonly losses: readonly string[];
  /** What `check` still says of them. */
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Writes a spec as YAML, without each key that `check` refuses. A live server's defaults, patterns and bounds may be
 * wrong in every way that a maintainer's can, and the checks already know them all.
 */
export async function checkedYaml(spec: Spec): Promise<CheckedYaml> {
  const { texts, losses } = await checkedFiles(new Map([["spec.yaml", spec]]));
  return { text: texts.get("spec.yaml") ?? "", losses };
}

/** The same for a spec of several files, by their paths. */
export function checkedFiles(parts: ReadonlyMap<string, Spec>): Promise<CheckedFiles> {
  return inScratchFolder((folder) => {
    const losses: string[] = [];
    const texts = new Map([...parts].map(([path, part]) => [path, styled(part)]));
    for (let round = 0; ; round++) {
      writeFiles(
        folder,
        [...texts].map(([path, text]) => ({ path, text })),
      );
      const { diagnostics } = compileSpec(folder);
      const lost = losses.length;
      for (const [path, text] of round < MOST_ROUNDS ? texts : []) {
        const errors = diagnostics.filter(({ severity, file }) => severity === "error" && file === join(folder, path));
        if (errors.length === 0 || errors.some(({ code }) => code === "too-large")) continue;
        const lineCounter = new LineCounter();
        const document = parseDocument(text, { lineCounter });
        for (const { line, column, message } of errors) {
          const removed = removeKeyAt(document, (lineCounter.lineStarts[line - 1] ?? 0) + column - 1);
          if (removed) losses.push(`${removed.join(".")} is left out: ${message}`);
        }
        texts.set(path, document.toString(STYLE));
      }
      if (losses.length === lost) return { texts, losses, diagnostics };
    }
  });
}

export function styled(spec: Spec): string {
  const document = new Document(spec, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node) {
      const isFlat = node.items.every((item) => isScalar(isPair(item) ? item.value : item));
      node.flow = isFlat && JSON.stringify(node).length < 100;
    },
  });
  return document.toString(STYLE);
}

/** Removes the innermost key within a type or a tool's input or output whose text holds `offset`, and gives its path. */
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
  const [section, , key] = found?.path ?? [];
  if (!found || !(section === "types" ? key !== undefined : key === "input" || key === "output")) return undefined;
  found.map.delete(found.pair.key);
  return found.path.slice(1);
}
