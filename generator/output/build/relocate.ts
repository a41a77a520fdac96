import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { ts } from "ts-morph";

/** Only a module that has one of these knows where it lies. */
export const KNOWS_ITS_PLACE: RegExp = /import\.meta|__dirname|__filename/;

const OWN_PLACE = /^(import\.meta\.(url|dirname|filename)|__dirname|__filename)$/;
const OWN_REQUIRE = /^(\w+\.)?createRequire\(import\.meta\.url\)$/;

/** What a module wants from the disk, and so loses in a bundle. */
export interface Surroundings {
  /** The files and folders that its strings name, from its own folder. */
  readonly files: readonly string[];
  /** Those of its strings' files that it starts as a process or a thread, each with its source. */
  readonly scripts: ReadonlyMap<string, string>;
  /** What it asks Node for the path of. */
  readonly resolved: readonly string[];
  /** Its source, given the code for its own URL, and for the URL of each of `resolved` that has moved. */
  rewrite(ownUrl: string, urlOf: (specifier: string) => string | undefined): string;
}

type Edit = (ownUrl: string, urlOf: (specifier: string) => string | undefined) => string | undefined;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The rewritten module needs the `require` and the `__toPath` that each file of a build begins with. */
export function surroundingsOf(file: string, source: string): Surroundings {
  const tree = ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true);
  const nodes: ts.Node[] = [];
  const collect = (node: ts.Node): void => {
    nodes.push(node);
    ts.forEachChild(node, collect);
  };
  collect(tree);
  const declarations = nodes.filter(ts.isVariableDeclaration);
  const makesRequire = (node?: ts.Node): boolean =>
    !!node && ts.isCallExpression(node) && OWN_REQUIRE.test(node.getText());
  const requires = new Set([
    "require",
    ...declarations.filter(({ initializer }) => makesRequire(initializer)).map(({ name }) => name.getText()),
  ]);
  const isRequire = (node: ts.Node): boolean =>
    makesRequire(node) || (ts.isIdentifier(node) && requires.has(node.text));

  const edits: [ts.Node, Edit][] = [];
  const strings = new Set<string>();
  const resolved: string[] = [];
  let usesOwnPlace = false;
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return;
    if (ts.isVariableDeclaration(node) && node.name.getText() === "require" && makesRequire(node.initializer)) {
      // The bundler follows only a `require` that nobody has declared.
      return void edits.push([node, () => "__ownRequire = require"]);
    }
    if (makesRequire(node)) return void edits.push([node, () => "require"]);
    const [first] = ts.isCallExpression(node) ? node.arguments : [];
    if (ts.isCallExpression(node) && first && ts.isStringLiteralLike(first)) {
      const callee = node.expression;
      if (callee.kind === ts.SyntaxKind.ImportKeyword) return;
      if (isRequire(callee)) return void edits.push([callee, () => "require"]);
      const givesUrl = callee.getText() === "import.meta.resolve";
      const givesPath =
        ts.isPropertyAccessExpression(callee) && callee.name.text === "resolve" && isRequire(callee.expression);
      if (givesUrl || givesPath) {
        resolved.push(first.text);
        const edit: Edit = (_, urlOf) => {
          const url = urlOf(first.text);
          if (givesUrl) return url;
          return url ? `__toPath(${url})` : `__resolve(${first.getText()})`;
        };
        return void edits.push([node, edit]);
      }
    }
    if (isOwnPlace(node, declarations)) {
      usesOwnPlace = true;
      const text = node.getText();
      const key = ts.isShorthandPropertyAssignment(node.parent) ? `${text}: ` : "";
      const edit: Edit = (url) => {
        if (text.endsWith("url")) return url;
        return key + (text.endsWith("dirname") ? `__toPath(new URL(".", ${url})).slice(0, -1)` : `__toPath(${url})`);
      };
      return void edits.push([node, edit]);
    }
    // A bare word is a path only as an argument, as in join(here, "views").
    if (ts.isStringLiteralLike(node) && (/[./]/.test(node.text) || ts.isCallOrNewExpression(node.parent)))
      strings.add(node.text);
    if (ts.isTemplateHead(node) || ts.isTemplateMiddle(node)) strings.add(node.text.replace(/[^/]*$/, ""));
    if (ts.isTemplateTail(node)) strings.add(node.text);
    ts.forEachChild(node, visit);
  };
  visit(tree);

  const named = (usesOwnPlace ? [...strings] : [])
    .filter((text) => /^[^\0\n]{1,255}$/.test(text))
    .map((text) => resolve(dirname(file), `./${text}`))
    // A folder above the module would bring the whole project, and whatever secrets lie in it.
    .filter((path) => !isInside(path, file) && !/(^|[\\/])node_modules$/.test(path));
  const startsScripts = /\b(child_process|worker_threads)\b/.test(source);
  const scripts = new Map(
    named.flatMap((path): [string, string][] => {
      const script = /\.m?js$/.test(path) && [path.replace(/js$/, "ts"), path].find(existsSync);
      return startsScripts && script ? [[path, script]] : [];
    }),
  );
  return {
    files: named.filter((path) => !scripts.has(path) && existsSync(path)),
    scripts,
    resolved,
    rewrite: (ownUrl, urlOf) =>
      edits.reduceRight(
        (text, [node, edit]) =>
          text.slice(0, node.getStart()) + (edit(ownUrl, urlOf) ?? node.getText()) + text.slice(node.getEnd()),
        source,
      ),
  };
}

function isOwnPlace(node: ts.Node, declarations: readonly ts.VariableDeclaration[]): boolean {
  if (ts.isPropertyAccessExpression(node)) return ts.isMetaProperty(node.expression) && OWN_PLACE.test(node.getText());
  if (!ts.isIdentifier(node) || !OWN_PLACE.test(node.text)) return false;
  const { parent } = node;
  const isName = "name" in parent && parent.name === node && !ts.isShorthandPropertyAssignment(parent);
  return !isName && !declarations.some(({ name }) => name.getText() === node.text);
}
