import { existsSync } from "node:fs";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { wholeFile } from "../diagnostics/position.js";
import { allOf } from "../diagnostics/wording.js";
import { SECTIONS } from "../language/spec.js";
import { mergeDocuments } from "./merge-documents.js";
import { parseDocuments } from "./parse-documents.js";
import { readSource } from "./read-source.js";
import { specFiles } from "./spec-files.js";
import { reportSyntaxErrors } from "./syntax-errors.js";
import type { Tree, TreeMap } from "./tree.js";
import { TreeBuilder } from "./tree-builder.js";

export interface LoadedSpec {
  readonly root: TreeMap;
  /** False if a document could not be read, so that anything which seems to be missing may be in there. */
  readonly complete: boolean;
}

export function loadSpec(path: string, diagnostics: Diagnostics): LoadedSpec | undefined {
  const files = listFiles(path, diagnostics);
  const builder = new TreeBuilder(diagnostics);
  const documents = files.flatMap((file) => readDocuments(file, builder, diagnostics));
  const read = documents.filter((document) => document !== undefined);
  if (files.length > 0 && documents.length === 0) {
    diagnostics.add(wholeFile(path), "no-spec", { reason: "the YAML is empty" });
  }
  const [first] = read;
  return first && { root: mergeDocuments(read, first.at, diagnostics), complete: read.length === documents.length };
}

function listFiles(path: string, diagnostics: Diagnostics): string[] {
  try {
    const files = specFiles(path);
    const reason = existsSync(path) ? "the folder has no YAML files" : "the path does not exist";
    if (files.length === 0) diagnostics.add(wholeFile(path), "no-spec", { reason });
    return files;
  } catch (error) {
    diagnostics.add(wholeFile(path), "unreadable-file", { reason: (error as Error).message });
    return [];
  }
}

/** Has `undefined` in the place of what could not be read, and nothing for an empty document. */
function readDocuments(file: string, builder: TreeBuilder, diagnostics: Diagnostics): (TreeMap | undefined)[] {
  const source = readSource(file, diagnostics);
  if (!source || !builder.hasRoomFor(source)) return [undefined];
  const documents: (TreeMap | undefined)[] = [];
  for (const { contents, errors, warnings } of parseDocuments(source.text)) {
    // An unknown tag would silently swallow a word, as in `description: !important note`.
    const mistakes = [...errors, ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
    reportSyntaxErrors(mistakes, source, diagnostics);
    const tree = mistakes.length === 0 ? builder.build(contents, source) : undefined;
    if (tree?.kind !== "leaf" || tree.value !== null) documents.push(tree && asMapping(tree, diagnostics));
  }
  return documents;
}

function asMapping(tree: Tree, diagnostics: Diagnostics): TreeMap | undefined {
  if (tree.kind === "map") return tree;
  diagnostics.add(tree.at, "wrong-type", {
    owner: "A document",
    expected: "a map",
    found: tree.kind === "list" ? "a list" : "a single value",
    meaning: `Its keys are ${allOf(SECTIONS)}.`,
  });
  return undefined;
}
