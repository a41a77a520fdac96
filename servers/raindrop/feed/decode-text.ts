import { decodeBuffer } from "encoding-sniffer";

/** A byte order mark counts first, then `charset`, then the XML declaration. */
export function decodeText(bytes: Buffer, charset?: string): string {
  return decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" }).trimStart();
}
