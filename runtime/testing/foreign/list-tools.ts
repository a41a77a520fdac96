import { Refusal } from "../../command-line/program.js";
import { isValues, type Values } from "../../schema/schema.js";
import type { Connection } from "./connection.js";

const MOST_PAGES = 1000;

/** A tool as a server lists it. Nothing but its name has been checked. */
export interface ForeignTool {
  readonly name: string;
  readonly title?: unknown;
  readonly description?: unknown;
  readonly inputSchema?: unknown;
  readonly outputSchema?: unknown;
  readonly annotations?: Values | null;
  readonly execution?: Values | null;
}

export async function listTools(connection: Connection): Promise<ForeignTool[]> {
  const pages: ForeignTool[][] = [];
  for (let cursor: unknown; pages.length < MOST_PAGES; ) {
    const answer = await connection.request("tools/list", cursor === undefined ? {} : { cursor });
    if (answer.kind !== "result") throw new Refusal(`The server does not answer tools/list: ${answer.message}`);
    const { tools, nextCursor } = answer.result;
    if (!Array.isArray(tools) || !tools.every((tool) => isValues(tool) && typeof tool.name === "string")) {
      throw new Refusal("The server's answer to tools/list is not a list of tools that each have a name.");
    }
    pages.push(tools);
    if (!nextCursor) return pages.flat();
    cursor = nextCursor;
  }
  throw new Refusal(`The server's tools/list has not ended after ${MOST_PAGES} pages.`);
}
