import type { Values } from "../schema/schema.js";
import { isValues } from "../schema/schema.js";
import type { TraceContext } from "../telemetry/spans.js";
import { inRequestSpan, isTracing } from "../telemetry/spans.js";
import { traceOf } from "./message.js";
import type { Served } from "./served.js";

/** Whatever else a caller sends as a method would be a span name of their own choosing. */
const METHOD =
  /^(initialize|ping|server\/discover|(tools|prompts|resources)\/(list|call|get|read|templates\/list)|completion\/complete|notifications\/(initialized|cancelled))$/;

/** Answers a request in a span that is named by OpenTelemetry's conventions for MCP. */
export function inMessageSpan<T>(
  { tools, server }: Served,
  message: unknown,
  carried: TraceContext,
  answer: () => Promise<T>,
): Promise<T> {
  if (!isTracing()) return answer();
  const { method: sent, params } = isValues(message) ? message : ({} as Values);
  const method = typeof sent === "string" && METHOD.test(sent) ? sent : "_OTHER";
  const name = String(isValues(params) && typeof params.name === "string" && params.name);
  const tool = method === "tools/call" && tools.has(name) ? name : undefined;
  const prompt = method === "prompts/get" && server.prompts?.some((each) => each.name === name) ? name : undefined;
  const attributes = {
    "mcp.method.name": method,
    ...(tool && { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool }),
    ...(prompt && { "gen_ai.prompt.name": prompt }),
  };
  return inRequestSpan([method, tool ?? prompt ?? []].flat().join(" "), attributes, [traceOf(params), carried], answer);
}
