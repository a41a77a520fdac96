import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import type { FileContent } from "../../runtime/definition/resource.js";
import type { Path, Tree } from "./tree.js";
import { entryAt, plainData } from "./tree.js";

const LARGEST_MIB = 4;

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".md": "text/markdown",
  ".html": "text/html",
  ".css": "text/css",
  ".csv": "text/csv",
  ".json": "application/json",
  ".xml": "application/xml",
  ".svg": "image/svg+xml",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".wav": "audio/wav",
  ".mp3": "audio/mpeg",
};

const BINARY = /^(image\/(?!svg)|audio\/|video\/|application\/(pdf|zip|octet-stream))/;

/** The absolute path of the file that the spec names at `path`. */
export function fileNamedAt(root: Tree, path: Path): string {
  const { tree } = entryAt(root, path);
  // A spec written on Windows must name the same file everywhere.
  return resolve(dirname(tree.at.source.file), String(plainData(tree)).replaceAll("\\", "/"));
}

/** Why the file cannot be served, if it cannot. */
export function whyUnusable(file: string): string | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return "is not a file";
    if (stats.size > LARGEST_MIB * 2 ** 20) return `is over ${LARGEST_MIB} MiB`;
    readFileSync(file);
    return undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
  }
}

export function fileContent(file: string, stated?: string): FileContent {
  const bytes = readFileSync(file);
  const mimeType = stated ?? MEDIA_TYPES[extname(file).toLowerCase()];
  if (BINARY.test(mimeType ?? "") || !isUtf8(bytes) || bytes.includes(0))
    return { mimeType: mimeType ?? "application/octet-stream", blob: bytes.toString("base64") };
  // Git may have checked the file out with CRLF, and generated code must be the same everywhere.
  return { mimeType: mimeType ?? "text/plain", text: new TextDecoder().decode(bytes).replaceAll("\r\n", "\n") };
}
