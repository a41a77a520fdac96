import type { Catalogue, ListedTool } from "../../definition/catalogue.js";
import type { Values } from "../../schema/schema.js";
import { isValues } from "../../schema/schema.js";
import { nestsTooDeep, parseMessage } from "../json-rpc.js";

const CALLING = {
  type: "object",
  properties: {
    name: { type: "string", description: "The name of a tool from find_tools." },
    arguments: {
      type: "object",
      additionalProperties: true,
      description: "Its arguments, as its inputSchema describes them.",
    },
  },
  required: ["name"],
  additionalProperties: false,
};

export const MOST_FOUND = 25;
export const USUALLY_FOUND = 5;

/** All that `tools/list` has for a catalogue that is searched, whatever its size. */
export const SEARCH_TOOLS: readonly ListedTool[] = [
  {
    name: "find_tools",
    description: "Find the tools for a task, best first. This server has more tools than it lists, so begin here.",
    inputSchema: {
      type: "object",
      properties: {
        query: {
          type: "string",
          maxLength: 1000,
          description: 'What you want to do, in plain words, such as "list the comments on an issue".',
        },
        limit: { type: "integer", minimum: 1, maximum: MOST_FOUND, default: USUALLY_FOUND },
      },
      required: ["query"],
      additionalProperties: false,
    },
    outputSchema: {
      type: "object",
      properties: {
        items: {
          type: "array",
          items: {
            type: "object",
            properties: {
              name: { type: "string" },
              description: { type: "string" },
              inputSchema: { type: "object" },
              readOnly: { type: "boolean" },
            },
            required: ["name", "description", "inputSchema", "readOnly"],
          },
        },
      },
      required: ["items"],
    },
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  {
    name: "call_read_tool",
    description: "Call a tool from find_tools that is readOnly.",
    inputSchema: CALLING,
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  },
  {
    name: "call_tool",
    description: "Call any tool from find_tools. For one that is readOnly, use call_read_tool.",
    inputSchema: CALLING,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  },
];

export function hasTool({ tools, isSearched }: Catalogue, name: string): boolean {
  return [tools, isSearched ? SEARCH_TOOLS : []].some((some) => some.some((tool) => tool.name === name));
}

/** The call that `call_tool` or `call_read_tool` stands for. Any other stays as it is, and so does one that they refuse. */
export function innerCall({ tools, isSearched }: Catalogue, name: string, args: Values): [name: string, args: Values] {
  const isWrapped = isSearched && (name === "call_tool" || name === "call_read_tool");
  const inner = isWrapped ? tools.find((tool) => tool.name === args.name) : undefined;
  if (!inner || (name === "call_read_tool" && !inner.annotations.readOnlyHint)) return [name, args];
  const { name: _, arguments: given, ...beside } = args;
  const parsed = typeof given === "string" ? parseMessage(Buffer.from(given || "{}")) : { message: given ?? {} };
  const sent = "message" in parsed && !nestsTooDeep(parsed.message) && parsed.message;
  // Models often put an argument beside the name. The inner tool takes it or refuses it, so none is lost.
  return isValues(sent) ? [inner.name, { ...beside, ...sent }] : [name, args];
}
