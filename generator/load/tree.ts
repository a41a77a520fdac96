import type { Position } from "../diagnostics/position.js";

/** The way from the top of a spec to one value. */
export type Path = readonly (string | number)[];

/** YAML with aliases and merges followed, and with the position of everything in it. */
export type Tree = Leaf | List | Mapping;

export interface Leaf {
  readonly kind: "leaf";
  readonly at: Position;
  readonly value: unknown;
  /** As it was typed: `1.0` is read as the number 1. */
  readonly written: string;
}

export interface List {
  readonly kind: "list";
  readonly at: Position;
  readonly items: readonly Tree[];
}

export interface Mapping {
  readonly kind: "map";
  readonly at: Position;
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Entry {
  readonly keyAt: Position;
  readonly tree: Tree;
}

/** The entry at `path`, or the last one on the way to it. */
export function entryAt(root: Tree, path: Path): Entry {
  let entry: Entry = { keyAt: root.at, tree: root };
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
