import { type CallToolResult, isCallToolResult } from "@modelcontextprotocol/server";
import type { Tool } from "../definition/tool.js";
import { isValues, type Schema, type Values } from "../schema/schema.js";
import { type Direction, findMistakes } from "../schema/validator.js";
import { ToolError } from "../tool-error.js";

export function invalidArguments(mistakes: readonly string[]): ToolError {
  return new ToolError("invalid_arguments", `${mistakes.join("; ")}.`);
}

export function directionOf({ handler }: Pick<Tool, "handler">): Direction {
  return handler.takesMasks ? "update" : "in";
}

export function validateInput(tool: Pick<Tool, "input" | "handler">, input: Values): void {
  const mistakes = findMistakes(tool.input, input, directionOf(tool));
  if (mistakes.length > 0) throw invalidArguments(mistakes);
}

export function validateOutput(schema: Schema, result: Values): void {
  const mistakes = findMistakes(schema, result, "out");
  if (mistakes.length > 0) throw new Error(`The result does not fit the tool's output: ${mistakes.join("; ")}.`);
}

/** The reply of a tool that declares no output. */
export function validateContent(result: unknown): CallToolResult {
  const reply = { content: isValues(result) ? result.content : result };
  if (Array.isArray(reply.content) && isCallToolResult(reply)) return reply;
  throw new Error("The result of a tool without `output` must be a list of MCP content blocks.");
}
