import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { type FilePosition, lineAt } from "../diagnostics/position.js";
import type { TreeEntry, TreeMap } from "./tree.js";

/** Joins documents by their top-level keys. Of two definitions of a name, the first stays. */
export function mergeDocuments(documents: readonly TreeMap[], at: FilePosition, diagnostics: Diagnostics): TreeMap {
  const top = new Map<string, TreeEntry>();
  const sections = new Map<string, Map<string, TreeEntry>>();
  const reportTwice = (name: string, first: TreeEntry, second: TreeEntry): void => {
    diagnostics.add(second.keyAt, "defined-twice", {
      name,
      first: `${first.keyAt.source.file}:${lineAt(first.keyAt).line}`,
    });
  };

  for (const [key, entry] of documents.flatMap((document) => [...document.entries])) {
    const { tree } = entry;
    // A section whose entries are all commented out.
    if (tree.kind === "leaf" && tree.value === null) continue;
    const first = top.get(key);
    const section = sections.get(key);
    if (!first) {
      const entries = new Map(tree.kind === "map" ? tree.entries : []);
      if (tree.kind === "map") sections.set(key, entries);
      top.set(key, tree.kind === "map" ? { ...entry, tree: { ...tree, entries } } : entry);
    } else if (section && tree.kind === "map") {
      for (const [name, definition] of tree.entries) {
        const earlier = section.get(name);
        if (earlier) reportTwice(name, earlier, definition);
        else section.set(name, definition);
      }
    } else if (first.tree.kind !== "leaf" || tree.kind !== "leaf" || first.tree.value !== tree.value) {
      // Every file may repeat the same `specVersion`.
      reportTwice(key, first, entry);
    }
  }
  return { kind: "map", at, entries: top };
}
