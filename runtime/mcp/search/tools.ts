import type { OwnAction } from "../../actions/action.js";
import { ToolError } from "../../base/tool-error.js";
import type { ListedTool } from "../../definition/catalogue.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Tool } from "../../definition/tool.js";
import { decide } from "../../policy/decide.js";
import type { Schema } from "../../schema/schema.js";
import { MOST_FOUND, USUALLY_FOUND } from "./listed.js";
import type { Rank } from "./ranking.js";

const CALL: Schema = {
  type: "object",
  properties: { name: { type: "string", maxLength: 1000 }, arguments: { type: "object", additionalProperties: {} } },
  required: ["name"],
};

const FIND: Schema = {
  type: "object",
  properties: {
    query: { type: "string", maxLength: 1000 },
    limit: { type: "integer", minimum: 1, maximum: MOST_FOUND, default: USUALLY_FOUND },
  },
  required: ["query", "limit"],
};

const FOUND: Schema = { type: "object", properties: { items: { type: "array", items: {} } }, required: ["items"] };

/** The tools of a catalogue that is searched. The two that call another get here only with a call that they refuse. */
export function searchTools({ catalogue, policy, tools }: ServerDefinition): Tool[] {
  if (!catalogue.isSearched) return [];
  const named = new Map(tools.map((tool) => [tool.name, tool]));
  let ranking: Promise<Rank> | undefined;

  const find: OwnAction["run"] = async ({ query, limit }, { call }) => {
    ranking ??= import("./ranking.js").then(({ rankerOf }) => rankerOf(catalogue.tools));
    const isOpen = ({ name }: ListedTool): boolean => !decide(policy, named.get(name) as Tool, undefined, call.grants);
    const found = (await ranking)(String(query)).filter(isOpen).slice(0, Number(limit));
    return {
      items: found.map(({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        inputSchema,
        readOnly: annotations.readOnlyHint === true,
      })),
    };
  };
  const refuse: OwnAction["run"] = async ({ name }) => {
    if (named.has(String(name)))
      throw new ToolError("forbidden", "That tool is not read-only. Call it with call_tool.");
    throw new ToolError("not_found", "There is no such tool. Use find_tools for their names.");
  };
  return [
    { name: "find_tools", input: FIND, output: FOUND, handler: { verb: "handler", run: find } },
    ...["call_read_tool", "call_tool"].map((name) => ({
      name,
      input: CALL,
      target: "name",
      handler: { verb: "handler", run: refuse },
    })),
  ];
}
