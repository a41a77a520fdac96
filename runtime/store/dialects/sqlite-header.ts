import { closeSync, existsSync, openSync, readSync } from "node:fs";

const MAGIC = Buffer.from("SQLite format 3\0");
/** The cipher leaves bytes 16 to 23 in the clear. These are the last four: its 32 bytes a page, and three constants. */
const CIPHER_MARK = Buffer.from([32, 64, 32, 32]);

export interface Header {
  readonly kind: "empty" | "plain" | "encrypted" | "foreign";
  /** Of an encrypted file. */
  readonly salt?: Buffer;
  /** A store that a server uses has a write-ahead log, and a copy of one has not. */
  readonly isLogged?: boolean;
}

/** What a file's first bytes say it is. Only for a file that this process has not open, whose locks it would drop. */
export function readHeader(path: string): Header {
  if (!existsSync(path)) return { kind: "empty" };
  const bytes = Buffer.alloc(24);
  const descriptor = openSync(path, "r");
  try {
    if (readSync(descriptor, bytes) === 0) return { kind: "empty" };
  } finally {
    closeSync(descriptor);
  }
  const start = bytes.subarray(0, 16);
  const isLogged = bytes[18] === 2;
  if (start.equals(MAGIC)) return { kind: "plain", isLogged };
  return bytes.subarray(20).equals(CIPHER_MARK) ? { kind: "encrypted", salt: start, isLogged } : { kind: "foreign" };
}
