import { rmSync } from "node:fs";
import { join } from "node:path";
import { readIfThere, replaceFile, syncToDisk } from "../base/replace-file.js";
import { digestOf, matchesDigest, newToken } from "../base/secret-token.js";
import { ToolError } from "../base/tool-error.js";
import type { Site } from "../definition/site.js";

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

/** The pipe is off until its owner enables it, and then takes only the token that enabling it printed. */
export function checkPipeToken({ data, commandLine }: Site, token: string | undefined, variable?: string): void {
  const digest = enabledDigest(data);
  if (digest === undefined) {
    throw new ToolError("disabled", `MCP access is turned off. The owner can run: ${commandLine("enable")}`);
  }
  if (token !== undefined && matchesDigest(token, digest)) return;
  const advice = `Give the one that \`enable\` printed, with --token or in ${variable}.`;
  throw new ToolError("unauthorized", `The token is ${token === undefined ? "missing" : "wrong"}. ${advice}`);
}
