import { type Alias, isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { type FilePosition, lineAt, type SpecFile } from "../diagnostics/position.js";
import { didYouMean } from "../diagnostics/wording.js";
import { offsetPast } from "./parse-documents.js";
import type { Tree, TreeEntry } from "./tree.js";

const MOST_VALUES = 500_000;
const CHARACTERS_PER_VALUE = 64;
const DEEPEST = 32;

/** Ends the reading of a document whose mistake has been reported. */
class Abandoned extends Error {}

interface Anchored {
  readonly tree: Tree;
  readonly cost: number;
  readonly height: number;
}

/**
 * Turns the documents of one spec into trees, within one budget. The library's own `toJS` drops positions, and
 * searches the whole document for each alias.
 */
export class TreeBuilder {
  readonly #diagnostics: Diagnostics;
  readonly #anchors = new Map<string, Anchored | "open">();
  #spent = 0;
  #deepest = 0;

  constructor(diagnostics: Diagnostics) {
    this.#diagnostics = diagnostics;
  }

  /** Whether a file is worth parsing. One that surely has more values than are left is reported. */
  hasRoomFor(source: SpecFile): boolean {
    if (this.#spent > MOST_VALUES) return false;
    const offset = offsetPast(MOST_VALUES - this.#spent, source.text);
    if (offset === undefined) return true;
    this.#spent = Infinity;
    this.#diagnostics.add({ source, offset }, "too-large", { limit: `${MOST_VALUES} values` });
    return false;
  }

  build(contents: ParsedNode | null, source: SpecFile): Tree | undefined {
    if (this.#spent > MOST_VALUES) return undefined;
    this.#anchors.clear();
    try {
      return this.#node(contents, { source, offset: 0 }, 0);
    } catch (error) {
      if (error instanceof Abandoned) return undefined;
      throw error;
    }
  }

  #node(node: ParsedNode | null, parent: FilePosition, depth: number): Tree {
    const at = node ? { source: parent.source, offset: node.range[0] } : parent;
    if (isAlias(node)) return this.#follow(node, at, depth);
    if (!node?.anchor) return this.#contents(node, at, depth);
    const [spent, deepest] = [this.#spent, this.#deepest];
    this.#anchors.set(node.anchor, "open");
    this.#deepest = depth;
    const tree = this.#contents(node, at, depth);
    this.#anchors.set(node.anchor, { tree, cost: this.#spent - spent, height: this.#deepest - depth });
    this.#deepest = Math.max(deepest, this.#deepest);
    return tree;
  }

  #contents(node: ParsedNode | null, at: FilePosition, depth: number): Tree {
    const written = isScalar(node) ? node.source : "";
    this.#spend(1 + Math.floor(written.length / CHARACTERS_PER_VALUE), depth, at);
    if (isMap(node)) return { kind: "map", at, entries: this.#entries(node, at, depth + 1) };
    if (isSeq(node)) return { kind: "list", at, items: node.items.map((item) => this.#node(item, at, depth + 1)) };
    return { kind: "leaf", at, written, value: isScalar(node) ? node.value : null };
  }

  #entries(map: YAMLMap.Parsed, at: FilePosition, depth: number): Map<string, TreeEntry> {
    const entries = new Map<string, TreeEntry>();
    const own = new Map<string, FilePosition>();
    for (const pair of map.items) {
      const key = this.#node(pair.key, at, depth);
      if (key.kind !== "leaf") {
        this.#diagnostics.add(key.at, "yaml-syntax", { reason: "a key must be text, and this one is a map or a list" });
        throw new Abandoned();
      }
      const tree = this.#node(pair.value, key.at, depth);
      const first = own.get(key.written);
      if (isScalar(pair.key) && pair.key.type === "PLAIN" && key.written === "<<") {
        this.#merge(tree, entries, key.at);
      } else if (first) {
        this.#diagnostics.add(key.at, "defined-twice", { name: key.written, first: `line ${lineAt(first).line}` });
      } else {
        own.set(key.written, key.at);
        entries.set(key.written, { keyAt: key.at, tree });
      }
    }
    return entries;
  }

  #merge(merged: Tree, entries: Map<string, TreeEntry>, at: FilePosition): void {
    for (const tree of merged.kind === "list" ? merged.items : [merged]) {
      if (tree.kind !== "map") this.#refuseAlias(at, "what it merges is not a map");
      for (const [key, entry] of tree.entries) if (!entries.has(key)) entries.set(key, entry);
    }
  }

  #follow({ source: name }: Alias, at: FilePosition, depth: number): Tree {
    const anchored = this.#anchors.get(name);
    if (anchored === "open") this.#refuseAlias(at, `*${name} is inside the value that it names`);
    if (!anchored) this.#refuseAlias(at, `no &${name} comes before it`, didYouMean(name, [...this.#anchors.keys()]));
    this.#spend(anchored.cost, depth + anchored.height, at);
    return anchored.tree;
  }

  #refuseAlias(at: FilePosition, reason: string, guess = ""): never {
    this.#diagnostics.add(at, "bad-alias", { reason, guess });
    throw new Abandoned();
  }

  #spend(cost: number, depth: number, at: FilePosition): void {
    this.#spent += cost;
    this.#deepest = Math.max(this.#deepest, depth);
    if (this.#spent <= MOST_VALUES && depth <= DEEPEST) return;
    const limit = depth > DEEPEST ? `${DEEPEST} levels of nesting` : `${MOST_VALUES} values, with aliases written out`;
    this.#diagnostics.add(at, "too-large", { limit });
    throw new Abandoned();
  }
}
