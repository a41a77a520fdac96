import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { emit } from "../emit/emit.js";
import { NOTICE } from "../emit/output-file.js";
import { emitStubs } from "../emit/stubs.js";
import type { Model } from "../model/model.js";
import { EDITOR_SCHEMA_FILE, editorSchema } from "./editor-schema.js";
import { format } from "./format.js";

export interface FileChange {
  /** `foreign` is a file that would be overwritten in a folder that Toolwright did not write. */
  readonly kind: "write" | "remove" | "stub" | "foreign";
  readonly file: string;
  readonly text: string;
}

/** What it takes to make `folder` the output of `model`. Nothing is written. */
export async function findChanges(model: Model, folder: string): Promise<FileChange[]> {
  const wanted = new Map((await format(emit(model, folder))).map(({ path, text }) => [join(folder, path), text]));
  const present = new Map(filesIn(folder).map((file) => [file, textOf(file)]));
  const hasNotice = (text: string): boolean => text.slice(0, 100).includes(NOTICE);
  const isOurs = [...present.values()].some(hasNotice);
  const isSchema = (file: string): boolean =>
    /^schemas\/\w+\.(in|out)put\.json$/.test(relative(folder, file).replaceAll(sep, "/"));

  const changes: FileChange[] = [];
  for (const [file, text] of wanted) {
    if (present.get(file) !== text)
      changes.push({ kind: present.has(file) && !isOurs ? "foreign" : "write", file, text });
  }
  for (const [file, text] of present) {
    if (isOurs && !wanted.has(file) && (hasNotice(text) || isSchema(file)))
      changes.push({ kind: "remove", file, text });
  }
  for (const [file, text] of emitStubs(model, folder))
    if (!existsSync(file)) changes.push({ kind: "stub", file, text });
  return changes;
}

/** `init` leaves the editors' schema in `out`, and it follows the installed Toolwright from then on. */
export function editorSchemaChanges(out: string): FileChange[] {
  const file = join(out, EDITOR_SCHEMA_FILE);
  if (!existsSync(file)) return [];
  const text = editorSchema();
  return textOf(file) === text ? [] : [{ kind: "write", file, text }];
}

export function applyChange({ kind, file, text }: FileChange): void {
  if (kind === "remove") {
    rmSync(file);
    return;
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: kind === "write" ? "w" : "wx" });
}

/** Output goes only into the folder and these within it, so nothing else is looked at. */
function filesIn(folder: string): string[] {
  return ["", "records", "tools", "schemas"]
    .map((inner) => join(folder, inner))
    .filter(existsSync)
    .flatMap((inner) =>
      readdirSync(inner, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? join(inner, entry.name) : [])),
    );
}

/** Git may have checked the file out with CRLF. */
function textOf(file: string): string {
  return readFileSync(file, "utf8").replaceAll("\r\n", "\n");
}
