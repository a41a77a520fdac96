import { createRequire } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import type * as Morph from "ts-morph";
import { NOTICE, type OutputFile } from "./output-file.js";

export const RUNTIME = "toolwright/runtime";

/** It brings all of TypeScript along, which `check` and `explain` need not wait for. */
const morph = (): typeof Morph => require("ts-morph");
const require = createRequire(import.meta.url);
let project: Morph.Project | undefined;

/** How the file at `importer` names `file` in an import. Both paths are absolute. */
export function specifier(importer: string, file: string): string {
  const path = relative(dirname(importer), file).split(sep).join("/");
  return (path.startsWith("../") ? path : `./${path}`).replace(/\.([cm]?)ts$/, ".$1js");
}

interface NamedImport {
  /** What the importing file calls it. */
  readonly local: string;
  readonly isType: boolean;
}

/** One TypeScript file. It gathers its imports as they are used, and is printed from structures in one go. */
export class Module {
  readonly #folder: string;
  readonly #path: string;
  readonly #named = new Map<string, Map<string, NamedImport>>();
  readonly #taken: Set<string>;
  readonly #defaults: Morph.ImportDeclarationStructure[] = [];
  readonly #statements: (Morph.StatementStructures | string)[] = [];

  /** `declares` has those of its own names that come from the spec, and so may be an import's too. */
  constructor(folder: string, path: string, declares: readonly string[] = []) {
    this.#taken = new Set(declares);
    this.#folder = folder;
    this.#path = path;
  }

  /** Imports `name` from the runtime, or from a file of the server's folder, and returns what it is called here. */
  value(name: string, from: string = RUNTIME): string {
    return this.#import(name, from, false);
  }

  type(name: string, from: string = RUNTIME): string {
    return this.#import(name, from, true);
  }

  defaultOf(name: string, file: string): string {
    const local = this.#freeName(name);
    const attributes = file.endsWith(".json") ? [{ name: "type", value: "json" }] : undefined;
    this.#defaults.push({
      kind: morph().StructureKind.ImportDeclaration,
      defaultImport: local,
      moduleSpecifier: this.#specifier(file),
      attributes,
    });
    return local;
  }

  constant(
    name: string,
    initializer: string,
    { type, isExported = true }: { type?: string; isExported?: boolean } = {},
  ): void {
    this.#statements.push({
      kind: morph().StructureKind.VariableStatement,
      leadingTrivia: (writer) => void writer.blankLine(),
      isExported,
      declarationKind: morph().VariableDeclarationKind.Const,
      declarations: [{ name, type, initializer }],
    });
  }

  alias(name: string, type: string): void {
    this.#statements.push({ kind: morph().StructureKind.TypeAlias, isExported: true, name, type });
  }

  statement(text: string): void {
    this.#statements.push(`\n${text}`);
  }

  print(firstLine = ""): OutputFile {
    const imports = [...this.#named].map(([moduleSpecifier, names]): Morph.ImportDeclarationStructure => {
      const isTypeOnly = [...names.values()].every(({ isType }) => isType);
      const namedImports = [...names].map(([name, { local, isType }]) => ({
        name,
        alias: local === name ? undefined : local,
        isTypeOnly: isType && !isTypeOnly,
      }));
      return { kind: morph().StructureKind.ImportDeclaration, moduleSpecifier, isTypeOnly, namedImports };
    });
    project ??= new (morph().Project)({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
    const file = project.createSourceFile("module.ts", {
      statements: [...imports, ...this.#defaults, ...this.#statements],
    });
    const text = `${firstLine}// ${NOTICE}\n\n${file.getFullText()}`;
    project.removeSourceFile(file);
    return { path: this.#path, text };
  }

  #import(name: string, from: string, isType: boolean): string {
    const source = from === RUNTIME ? from : this.#specifier(from);
    const names = this.#named.get(source) ?? new Map<string, NamedImport>();
    const local = names.get(name)?.local ?? this.#freeName(name);
    this.#named.set(source, names.set(name, { local, isType }));
    return local;
  }

  #freeName(name: string): string {
    if (this.#taken.has(name)) return this.#freeName(`${name}_`);
    this.#taken.add(name);
    return name;
  }

  #specifier(file: string): string {
    return specifier(resolve(this.#folder, this.#path), resolve(this.#folder, file));
  }
}
