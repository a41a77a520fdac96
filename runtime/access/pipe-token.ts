import { rmSync } from "node:fs";
import { join } from "node:path";
import { readIfThere, replaceFile, syncToDisk } from "../replace-file.js";
import { digestOf, newToken } from "./secret-token.js";

/** The pipe is on while this file exists. It lies beside the store, so that turning it off needs nothing opened. */
const fileIn = (data: string): string => join(data, "token.sha256");

/** Turns the pipe on under a new token, which is returned and not kept. */
export function enablePipe(data: string, prefix: string): string {
  const token = newToken(prefix);
  replaceFile(fileIn(data), digestOf(token));
  return token;
}

export function disablePipe(data: string): void {
  rmSync(fileIn(data), { force: true });
  syncToDisk(data);
}

export function enabledDigest(data: string): string | undefined {
  return readIfThere(fileIn(data));
}
