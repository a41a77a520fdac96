import { fileNamedAt } from "../load/file-content.js";
import { entryAt, type Path, type Tree } from "../load/tree.js";
import { CATALOGUE, type DetailsOf, type DiagnosticCode } from "./catalogue.js";
import type { Diagnostics } from "./diagnostics.js";
import type { FilePosition } from "./position.js";

/** Reports by path, and remembers where the spec is damaged, so that one mistake is not reported again as others. */
export class Reporter {
  readonly #root: Tree;
  readonly #diagnostics: Diagnostics;
  readonly #lost = new Set<string>();
  readonly #flawed = new Set<string>();

  constructor(root: Tree, diagnostics: Diagnostics) {
    this.#root = root;
    this.#diagnostics = diagnostics;
  }

  atKey<C extends DiagnosticCode>(path: Path, code: C, details: DetailsOf<C>): void {
    this.#add(entryAt(this.#root, path).keyAt, path, code, details);
  }

  /** A map or a list may begin on a later line, and an empty value is nowhere, so their keys stand in for them. */
  atValue<C extends DiagnosticCode>(path: Path, code: C, details: DetailsOf<C>): void {
    const { keyAt, tree } = entryAt(this.#root, path);
    this.#add(tree.kind === "leaf" && tree.value !== null ? tree.at : keyAt, path, code, details);
  }

  /** The absolute path of the file that the spec names at `path`. */
  fileAt(path: Path): string {
    return fileNamedAt(this.#root, path);
  }

  /** Notes that what the author meant to put at `path` is not there. */
  lose(path: Path): void {
    this.#lost.add(keyOf(path));
    this.#flaw(path);
  }

  /** Whether the absence of something at `path` proves nothing. */
  isLost(path: Path): boolean {
    return this.#lost.size > 0 && prefixes(path).some((prefix) => this.#lost.has(prefix));
  }

  /** Whether anything at or below `path` is known to be wrong. */
  isFlawed(path: Path): boolean {
    return this.#flawed.has(keyOf(path)) || this.isLost(path);
  }

  #add<C extends DiagnosticCode>(position: FilePosition, path: Path, code: C, details: DetailsOf<C>): void {
    if (CATALOGUE[code].severity === "error") this.#flaw(path);
    this.#diagnostics.add(position, code, details, keyOf(path));
  }

  #flaw(path: Path): void {
    for (const prefix of prefixes(path)) this.#flawed.add(prefix);
  }
}

function keyOf(path: Path): string {
  return path.join("\0");
}

function prefixes(path: Path): string[] {
  return path.map((_, index) => keyOf(path.slice(0, index + 1)));
}
