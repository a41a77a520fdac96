import type { ListedTool } from "../../runtime/definition/catalogue.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { cellsOf, type DraftTool } from "../language/tool.js";
import { defined } from "./defined.js";
import type { ToolModel } from "./model.js";
import { publishInput } from "./published-input.js";
import { publishOutput } from "./published-output.js";
import { keyName } from "./tool-input.js";

export function listedTool(tool: DraftTool, { input, output }: ToolModel): ListedTool {
  return defined({
    name: tool.name,
    title: tool.spec.title,
    description: tool.spec.description ?? "",
    inputSchema: publishInput(withUuid(tool, input), tool.verb === "update"),
    outputSchema: output && publishOutput([output]),
    annotations: hints(tool),
  });
}

/** Tells clients what an id looks like, although the server takes any and finds nothing. */
function withUuid(tool: DraftTool, input: Schema): Schema {
  const [record] = tool.records;
  const takesId = tool.verb === "read" || tool.verb === "update" || tool.verb === "delete";
  if (!record || !takesId || tool.records.some(({ spec }) => spec.table || spec.plainId)) return input;
  return { ...input, properties: { ...input.properties, [keyName(tool, record)]: { type: "string", format: "uuid" } } };
}

function hints(tool: DraftTool): ListedTool["annotations"] {
  const cells = cellsOf(tool);
  const writes = cells.filter((cell) => !cell.startsWith("read:"));
  // With no cell to say what it does to another service, it may do anything.
  const isUnknown = tool.spec.external === true && cells.length === 0;
  const readOnlyHint = tool.spec.hints?.readOnlyHint ?? (!isUnknown && writes.length === 0);
  return {
    readOnlyHint,
    destructiveHint: !readOnlyHint && (isUnknown || writes.some((cell) => !cell.startsWith("create:"))),
    idempotentHint: readOnlyHint || tool.verb === "update" || tool.verb === "delete",
    openWorldHint: tool.spec.external ?? false,
    ...tool.spec.hints,
  };
}
