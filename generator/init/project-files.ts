import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import type { OutputFile } from "../emit/output-file.js";
import { kebabCase } from "../names.js";
import { EDITOR_SCHEMA_FILE, editorSchema } from "../output/editor-schema.js";

/** Each file's template. None of those begins with a dot, since npm would leave some out of the package. */
const TEMPLATES = {
  "spec/server.yaml": "server.yaml",
  "spec/records.yaml": "records.yaml",
  "spec/tools.yaml": "tools.yaml",
  "spec/permissions.yaml": "permissions.yaml",
  "spec/handlers/count-words.ts": "count-words.ts",
  "tsconfig.json": "tsconfig.json",
  "README.md": "README.md",
  ".gitignore": "gitignore",
  ".gitattributes": "gitattributes",
  ".github/workflows/ci.yml": "ci.yml",
};

/** By YAML, by Windows, and by npm, which installs no package into its namesake. */
const RESERVED = /^(true|false|null|con|prn|aux|nul|com\d|lpt\d|toolwright|typescript)$/;

/** Every file of a new project but its package.json and its server's generated code. */
export function projectFiles(name: string): OutputFile[] {
  const schema = `generated/${EDITOR_SCHEMA_FILE}`;
  const view = { name, modeline: `# yaml-language-server: $schema=../${schema}` };
  const filled = Object.entries(TEMPLATES).map(([path, template]) => {
    const source = readFileSync(new URL(`templates/${template}.hbs`, import.meta.url), "utf8");
    return { path, text: Handlebars.compile(source, { noEscape: true })(view) };
  });
  return [...filled, { path: schema, text: editorSchema() }];
}

/** A name that suits a server, a package and a command, as near to the folder's as can be. */
export function serverName(folder: string): string {
  const name = kebabCase(folder.normalize("NFKD").replace(/\p{M}/gu, ""));
  return /^[a-z].{0,63}$/.test(name) && !RESERVED.test(name) ? name : "my-server";
}
