import { enabledDigest } from "../access/pipe-token.js";
import { matchesDigest } from "../access/secret-token.js";
import type { Host } from "../host/host.js";
import { ToolError } from "../tool-error.js";
import { lockedError } from "../vault/vault.js";

/** The pipe is off until its owner enables it, and then takes only the token that enabling it printed. */
export function checkGate(host: Host, token: string | undefined): void {
  const digest = enabledDigest(host.data);
  if (digest === undefined) {
    throw new ToolError("disabled", `MCP access is turned off. The owner can run: ${host.commandLine("enable")}`);
  }
  if (token === undefined || !matchesDigest(token, digest)) {
    throw new ToolError(
      "unauthorized",
      `The token is ${token === undefined ? "missing" : "wrong"}. Give the one that \`enable\` printed, ` +
        `with --token or in ${host.server.catalogue.pipe?.tokenEnv}.`,
    );
  }
}

export function checkUnlocked(host: Host): void {
  if (host.vault.isLocked()) throw lockedError(host);
}
