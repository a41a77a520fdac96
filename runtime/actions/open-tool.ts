import { createRequire } from "node:module";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { DEFAULT_TIMEOUT_MS, type Operation } from "../core/request.js";
import type { Tool } from "../definition/tool.js";
import { outputOf, plainResult } from "../guards/output.js";
import type { ToolShape } from "../policy/fields.js";
import { accessOf } from "../records/access.js";
import { writesOnePart } from "../records/parts.js";
import { isValues } from "../schema/schema.js";
import type { OwnAction, Services } from "./action.js";

const require = createRequire(import.meta.url);

export type ToolOperation = Operation<CallToolResult> & ToolShape;

/** Works out, once, all about a tool that follows from the spec alone. */
export function openTool(
  { handler, timeoutMs = DEFAULT_TIMEOUT_MS, ...tool }: Tool,
  services: Services,
): ToolOperation {
  const { verb, takesMasks, run } = handler as OwnAction;
  const output = tool.output && outputOf(tool.output, services.scrub);
  return {
    ...tool,
    verb,
    timeoutMs,
    writesOnePart: writesOnePart(services.recordStore.server, tool, verb),
    direction: takesMasks ? "update" : "in",
    run: (input, call) => run(input, Object.assign(accessOf(services.recordStore, call), { call, services })),
    present(returned, role) {
      if (!output) return contentOf(plainResult(returned, services.scrub));
      const { value, json } = output(returned, role);
      return { content: [{ type: "text", text: json }], structuredContent: value };
    },
  };
}

/** The reply of a tool that declares no output. */
export function contentOf(result: unknown): CallToolResult {
  // Loading the SDK's schemas takes long, and most servers have no such tool.
  const { isCallToolResult }: typeof import("@modelcontextprotocol/server") = require("@modelcontextprotocol/server");
  const reply = { content: isValues(result) ? result.content : result };
  if (Array.isArray(reply.content) && isCallToolResult(reply)) return reply;
  throw new Error("The result of a tool without `output` must be a list of MCP content blocks.");
}
