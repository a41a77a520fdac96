import type { Outline, ToolOutline } from "../definition/outline.js";
import { allCells, type Cell } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Tool } from "../definition/tool.js";
import { own, type Schema } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";

/** A tool as its spec describes it. What the generated tool says that it needs is under test, and so left out. */
export interface TestedTool extends Pick<Tool, "name" | "input" | "output" | "external">, ToolOutline {
  /** Those that its verb names, or that a handler's `needs` reach. */
  readonly records: readonly RecordDefinition[];
  readonly isMixed: boolean;
}

/** A server, and what its spec says of it. */
export interface Tested {
  readonly server: ServerDefinition;
  readonly tools: readonly TestedTool[];
  readonly roles: ReadonlyMap<string, readonly Cell[]>;
  readonly switches: Outline["switches"];
  readonly cells: readonly Cell[];
}

export function testedOf(server: ServerDefinition, outline: Outline): Tested {
  const tools = server.tools.map(({ name, input, output, external }): TestedTool => {
    const told = own(outline.tools, name);
    if (!told) throw new Error(`The conformance test does not know ${name}. Run \`toolwright generate\`.`);
    const named = [told.of ?? told.needs?.map((cell) => cell.split(":")[1]) ?? []].flat();
    const records = server.records.filter((record) => named.includes(record.name));
    return { ...told, name, input, output, external, records, isMixed: Array.isArray(told.of) };
  });
  const roles = Object.entries(outline.roles).map(([name, row]): [string, Cell[]] => [
    name,
    Object.entries(row).flatMap(([verb, resources]) => resources.map((resource) => `${verb}:${resource}` as Cell)),
  ]);
  return {
    server,
    tools,
    // A caller has a role even where the spec needs none.
    roles: new Map(roles.length > 0 ? roles : [["anyone", []]]),
    switches: outline.switches,
    cells: allCells(server.policy),
  };
}

export function isWriting({ verb, needs = [] }: TestedTool): boolean {
  return [verb, ...needs].some((word) => /^(create|update|delete)/.test(word));
}

export function isListing({ verb }: TestedTool): boolean {
  return verb === "list" || verb === "search";
}

/** Whether a field at any depth has the annotation. */
export function has(schema: Schema | undefined, annotation: keyof Schema): boolean {
  return schema !== undefined && allFields(schema).some((field) => field[annotation] !== undefined);
}

/** Whether one of the tool's records has the annotation. */
export function touches(tool: TestedTool, annotation: keyof Schema): boolean {
  return tool.records.some(({ fields }) => has(fields, annotation));
}
