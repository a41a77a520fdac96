import type { Cell } from "../../definition/policy.js";
import type { Values } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import type { Tested, TestedTool, WrittenSpec, WrittenTool } from "../tested.js";
import { isAllowed } from "./matrix.js";

// The runtime has its own way with templates. This shares no code with it, so that a slip in either shows.

export interface WrittenResource extends Partial<Record<"tool" | "file", string>> {
  readonly uri: string;
  readonly needs?: readonly Cell[];
}

export interface WrittenPrompt extends Pick<WrittenTool, "input" | "needs"> {
  readonly messages?: readonly Partial<Record<"role" | "text" | "resource" | "file", string>>[];
}

interface Offered {
  readonly name: string;
  /** The cells that its own entry states. */
  readonly stated: readonly Cell[];
  /** What its arguments are made from. Its `needs` are all that some use of it takes. */
  readonly asTool: TestedTool;
}

export interface TestedResource extends Offered {
  readonly uri: string;
  readonly variables: readonly string[];
  readonly tool?: TestedTool;
  /** An absolute path. */
  readonly file?: string;
}

export interface TestedPrompt extends Offered, Pick<WrittenPrompt, "messages"> {
  readonly embedded: readonly TestedResource[];
}

const NAME = "[A-Za-z][\\w-]*";

export function readOffered(
  spec: WrittenSpec,
  tools: readonly TestedTool[],
  asTool: (name: string, written: WrittenTool) => TestedTool,
): Pick<Tested, "resources" | "prompts"> {
  const resources = Object.entries(spec.resources ?? {}).map(([name, written]): TestedResource => {
    const { uri, file, needs: stated = [] } = written;
    const tool = tools.find((each) => each.name === written.tool);
    const whole = tool ? { ...tool, needs: [...tool.needs, ...stated] } : asTool(name, { needs: stated });
    return { name, uri, file, stated, tool, variables: variablesOf(uri), asTool: whole };
  });
  const prompts = Object.entries(spec.prompts ?? {}).map(([name, { input, messages, needs: stated = [] }]) => {
    const at = (uri: string) =>
      resources.find((each) => each.uri === uri) ?? resources.find((each) => patternOf(each.uri).test(uri));
    const embedded = (messages ?? []).flatMap(({ resource: uri }) => {
      const resource = uri === undefined ? undefined : at(uri);
      return resource ? ofOneType(resource, uri as string) : [];
    });
    const needs = [...stated, ...embedded.flatMap((each) => each.asTool.needs)];
    return { name, stated, messages, embedded, asTool: asTool(name, { input, needs }) };
  });
  return { resources, prompts };
}

/** A URI that spells out the `type` of a tool over several records needs that record's cell. */
function ofOneType(resource: TestedResource, uri: string): TestedResource {
  const { tool, variables, stated } = resource;
  const type = patternOf(resource.uri).exec(uri)?.[variables.indexOf("type") + 1];
  const cell = tool?.isMixed && tool.needs.find((each) => each === `read:${type}`);
  return cell ? { ...resource, stated: [...stated, cell] } : resource;
}

export function variablesOf(uri: string): string[] {
  return uri.match(new RegExp(`(?<=\\{)${NAME}(?=\\})`, "g")) ?? [];
}

function patternOf(template: string): RegExp {
  const fixed = template.split(new RegExp(`\\{${NAME}\\}`)).map((part) => part.replace(/\W/g, "\\$&"));
  return new RegExp(`^${fixed.join("([^/?#&]+)")}$`);
}

/** A value as a client sends it, which is always as text. */
export const asText = (value: unknown = ""): string => (typeof value === "string" ? value : JSON.stringify(value));

export function spelled(template: string, values: Values, encode = (text: string): string => text): string {
  return template.replace(new RegExp(`\\{\\{${NAME}\\}\\}|\\{${NAME}\\}`, "g"), (found) =>
    found.startsWith("{{") ? found.slice(1, -1) : encode(asText(own(values, found.slice(1, -1)))),
  );
}

/** Without `type`, a resource over several records is open if any of them is. */
export function mayUse(each: TestedResource | TestedPrompt, usable: readonly Cell[], type?: unknown): boolean {
  if (!each.stated.every((cell) => usable.includes(cell))) return false;
  if ("embedded" in each) return each.embedded.every((resource) => mayUse(resource, usable));
  return !each.tool || isAllowed(each.tool, type, usable);
}
