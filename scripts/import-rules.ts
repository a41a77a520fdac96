import { isBuiltin } from "node:module";
import { posix } from "node:path";
import ts from "typescript";

const { ImportKeyword, TypeKeyword } = ts.SyntaxKind;

interface Import {
  /** A path from the checkout's root, or a package's name as it was written. */
  readonly target: string;
  readonly isTypeOnly: boolean;
}

const under = (folder: string, path: string): boolean => path.startsWith(`./${folder}/`);
const isPackage = (target: string): boolean => !/^(\.|toolwright(\/|$))/.test(target);
const HEAVY = /^(ts-morph|esbuild|vitest|fast-check|@biomejs\/biome)(\/|$)/;
const SUITE = "runtime/testing";

/** The runtime's folders from the ground up. Each imports only those before it, also where it takes just a type. */
const LAYERS: readonly string[] = [
  "text",
  "base",
  "telemetry",
  "schema",
  "definition",
  "policy",
  "guards",
  "core",
  "store",
  "sources",
  "services",
  "vault",
  "access",
  "records",
  "actions",
  "mcp",
  "console",
  "commands",
  "host",
  "command-line",
  "index",
  "testing",
];

/** The place of a file of the runtime in that order, or -1. */
const layerOf = (path: string): number => LAYERS.indexOf(path.split("/")[2]?.replace(/\.[jt]s$/, "") ?? "");

/** For each top folder: what its files may import besides their own folder. */
const MAY_IMPORT: Record<string, (from: string, imported: Import) => boolean> = {
  generator: (_, { target, isTypeOnly }) =>
    isPackage(target) || under("runtime/policy", target) || (under("runtime", target) && isTypeOnly),
  cli: (_, { target }) => isPackage(target) || under("generator", target) || under("runtime", target),
  runtime: (from, { target }) => isPackage(target) && (under(SUITE, from) || !HEAVY.test(target)),
  servers: (_, { target, isTypeOnly }) =>
    target === "toolwright/runtime" ||
    (isPackage(target) && !HEAVY.test(target)) ||
    (under("generated", target) && isTypeOnly),
  generated: (from, { target }) =>
    target === "toolwright/runtime" ||
    (target === "toolwright/testing" && from.endsWith(".test.ts")) ||
    under("servers", target) ||
    isBuiltin(target),
};

export const RULED_FOLDERS: readonly string[] = Object.keys(MAY_IMPORT);

/** What is wrong with one file, whose path is given from the checkout's root. */
export function breachesIn(path: string, text: string, serverNames: readonly string[]): string[] {
  const from = `./${path}`;
  const [folder = ""] = path.split("/");
  const isAllowed = (imported: Import): boolean =>
    under(SUITE, imported.target)
      ? under(SUITE, from) || folder === "cli"
      : under(folder, imported.target) || (MAY_IMPORT[folder]?.(from, imported) ?? false);

  const imports = path.endsWith(".ts") ? importsOf(path, text) : [];
  const isGeneral = folder === "generator" || folder === "runtime";
  const isLayered = folder === "runtime";
  const isAbove = ({ target }: Import): boolean =>
    isLayered && under(folder, target) && !under(SUITE, target) && layerOf(target) > layerOf(from);
  return [
    ...(isLayered && layerOf(from) < 0 ? [`${path} is in none of the runtime's layers`] : []),
    ...imports.filter(isAbove).map(({ target }) => `${path} may not import ${target}, which is in a higher layer`),
    ...imports.filter((each) => !isAllowed(each)).map(({ target }) => `${path} may not import ${target}`),
    ...serverNames
      .filter((name) => isGeneral && `${path}\n${text}`.toLowerCase().includes(name))
      .map((name) => `${path} names the server ${name}`),
  ];
}

function importsOf(path: string, text: string): Import[] {
  const imports: Import[] = [];
  const add = (specifier: ts.Node | undefined, isTypeOnly: boolean): void => {
    if (!specifier || !ts.isStringLiteralLike(specifier)) return;
    const { text } = specifier;
    imports.push({ target: text.startsWith(".") ? `./${posix.join(posix.dirname(path), text)}` : text, isTypeOnly });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node)) add(node.moduleSpecifier, node.importClause?.phaseModifier === TypeKeyword);
    if (ts.isExportDeclaration(node)) add(node.moduleSpecifier, node.isTypeOnly);
    if (ts.isCallExpression(node) && node.expression.kind === ImportKeyword) add(node.arguments[0], false);
    if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) add(node.argument.literal, true);
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
  return imports;
}
