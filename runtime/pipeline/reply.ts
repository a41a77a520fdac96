import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Values } from "../schema/schema.js";
import type { ToolError } from "../tool-error.js";

export function success(result: Values, text: string): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: result };
}

/** It has no `structuredContent`, which some clients would hold against the output schema. */
export function failure({ code, message }: Pick<ToolError, "code" | "message">): CallToolResult {
  return { content: [{ type: "text", text: `${code}: ${message}` }], isError: true };
}
