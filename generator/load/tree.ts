import type { FilePosition } from "../diagnostics/position.js";

/** The way from the top of a spec to one value. */
export type Path = readonly (string | number)[];

/** YAML with aliases and merges followed, and with the position of everything in it. */
export type Tree = TreeLeaf | TreeList | TreeMap;

export interface TreeLeaf {
  readonly kind: "leaf";
  readonly at: FilePosition;
  readonly value: unknown;
  /** As it was typed: `1.0` is read as the number 1. */
  readonly written: string;
}

export interface TreeList {
  readonly kind: "list";
  readonly at: FilePosition;
  readonly items: readonly Tree[];
}

export interface TreeMap {
  readonly kind: "map";
  readonly at: FilePosition;
  readonly entries: ReadonlyMap<string, TreeEntry>;
}

export interface TreeEntry {
  readonly keyAt: FilePosition;
  readonly tree: Tree;
}

/** The entry at `path`, or the last one on the way to it. */
export function entryAt(root: Tree, path: Path): TreeEntry {
  let entry: TreeEntry = { keyAt: root.at, tree: root };
  for (const step of path) {
    const { tree } = entry;
    const item = tree.kind === "list" ? tree.items[Number(step)] : undefined;
    const next = tree.kind === "map" ? tree.entries.get(String(step)) : item && { keyAt: item.at, tree: item };
    if (!next) break;
    entry = next;
  }
  return entry;
}

/** A fresh copy as plain data. Maps have no prototype, so `__proto__` and `constructor` are keys like any other. */
export function plainData(tree: Tree): unknown {
  if (tree.kind === "leaf") return tree.value;
  if (tree.kind === "list") return tree.items.map(plainData);
  const map: Record<string, unknown> = Object.create(null);
  for (const [key, entry] of tree.entries) map[key] = plainData(entry.tree);
  return map;
}
