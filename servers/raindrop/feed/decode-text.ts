import { decodeBuffer, getEncoding } from "encoding-sniffer";
import { declarationOf } from "./preamble.js";

/** Enough for a byte order mark or `<?x` in UTF-16. Further on, the sniffer would obey a `<meta>` that an entry quotes. */
const MARK_BYTES = 8;

/** A byte order mark counts first, then `charset`, then the XML declaration. */
export function encodingOf(bytes: Buffer, charset?: string): string {
  const defaultEncoding = getEncoding(declarationOf(bytes), { defaultEncoding: "utf-8" });
  return getEncoding(bytes.subarray(0, MARK_BYTES), { transportLayerEncodingLabel: charset, defaultEncoding });
}

/** What a browser would take the bytes for if they were a page. Stores of format 1 hold entries that were read so. */
export function pageEncodingOf(bytes: Buffer, charset?: string): string {
  return getEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" });
}

export function decodeText(bytes: Buffer, encoding: string = encodingOf(bytes)): string {
  return decodeBuffer(bytes, { userEncoding: encoding }).trimStart();
}
