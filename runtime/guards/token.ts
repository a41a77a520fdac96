import type { Token } from "../access/tokens.js";
import { ToolError } from "../tool-error.js";

export function checkToken(token: Token, now: Date): void {
  if (token.revokedAt !== null) throw new ToolError("unauthorized", "This token was revoked. Create a new one.");
  if (token.expiresAt <= now.toISOString()) {
    throw new ToolError("unauthorized", "This token has expired. Create a new one.");
  }
}
