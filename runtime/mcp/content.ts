import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import type { ToolError } from "../base/tool-error.js";
import type { ContentBlock } from "../definition/handler.js";
import type { Rejected } from "./json-rpc.js";

/** It is nothing for a tool that does not exist, since the protocol has an error of its own for that. */
export type ToolReply = (CallToolResult & WithStatelessError) | InputRequiredResult | undefined;

interface WithStatelessError {
  /** Takes the result's place under 2026-07-28, which has errors of its own for a question that goes wrong. */
  readonly statelessError?: Rejected["error"];
}

/** Puts text in the place of each block that a revision does not have, for which its clients would refuse the reply. */
export function inRevision(content: readonly ContentBlock[], revision: string): ContentBlock[] {
  return content.map((block) => {
    const asText = (text: string): ContentBlock => ({ type: "text", text, annotations: block.annotations });
    if (block.type === "resource_link" && revision < "2025-06-18") {
      return asText([`${block.title ?? block.name}: ${block.uri}`, block.description ?? []].flat().join("\n"));
    }
    if (block.type === "audio" && revision < "2025-03-26") {
      return asText(`A sound (${block.mimeType}) is left out, since revision ${revision} of MCP cannot carry one.`);
    }
    return block;
  });
}

/** It has no `structuredContent`, which some clients would hold against the output schema. */
export function failure({ code, message }: Pick<ToolError, "code" | "message">): CallToolResult {
  return { content: [{ type: "text", text: `${code}: ${message}` }], isError: true };
}
