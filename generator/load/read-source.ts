import { readFileSync, statSync } from "node:fs";
import { decodeBuffer } from "encoding-sniffer";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { type SpecFile, sourceOf, wholeFile } from "../diagnostics/position.js";

const MOST_MEBIBYTES = 4;

export function readSource(file: string, diagnostics: Diagnostics): SpecFile | undefined {
  let bytes: Buffer;
  try {
    if (statSync(file).size > MOST_MEBIBYTES * 2 ** 20) {
      diagnostics.add(wholeFile(file), "too-large", { limit: `${MOST_MEBIBYTES} MiB for one file` });
      return undefined;
    }
    bytes = readFileSync(file);
  } catch (error) {
    diagnostics.add(wholeFile(file), "unreadable-file", { reason: (error as Error).message });
    return undefined;
  }
  // Four bytes hold any byte-order mark. Past them, a description that quotes <meta charset> would be believed.
  const text = decodeBuffer(bytes, { defaultEncoding: "utf-8", maxBytes: 4 });
  const source = sourceOf(file, text.replace(/\r\n?/g, "\n"));
  // UTF-16 without its mark decodes to text that is full of NUL.
  const offset = source.text.search(/[\0\ufffd]/);
  if (offset === -1) return source;
  diagnostics.add({ source, offset }, "not-utf8", {});
  return undefined;
}
