import { isValues, type Values } from "../../schema/schema.js";
import { compileSchema } from "./compile-schema.js";
import type { ForeignTool } from "./list-tools.js";
import type { Finding } from "./report.js";

const PORTABLE_NAME = /^[a-z][a-z0-9_]{0,39}$/;
const PROVIDERS_NAME = /^[\w-]{1,64}$/;
const UNIONS = ["oneOf", "anyOf", "allOf"];
const DEEPEST = 32;

/** What in a list of tools makes a known client, or its model provider, refuse them. */
export function checkSchemas(tools: readonly ForeignTool[]): Finding[] {
  const declaring = tools.filter(({ inputSchema, outputSchema }) =>
    [inputSchema, outputSchema].some((schema) => isValues(schema) && "$schema" in schema),
  );
  const awkward = tools.filter(({ name }) => PROVIDERS_NAME.test(name) && !PORTABLE_NAME.test(name));
  const faults = tools.flatMap(({ name, inputSchema, outputSchema }, index) => {
    const messages = [
      ...(tools.findIndex((tool) => tool.name === name) < index ? ["is listed twice"] : []),
      ...(PROVIDERS_NAME.test(name)
        ? []
        : ["has a name that providers reject: it is not 1 to 64 letters, digits, _ or -"]),
      ...sideFaults(inputSchema, true).map((fault) => `clients reject its input schema: ${fault}`),
      ...(outputSchema === undefined ? [] : sideFaults(outputSchema, false)).map(
        (fault) => `clients reject its output schema: ${fault}`,
      ),
    ];
    return messages.map((message): Finding => ({ severity: "fault", check: "schema", tool: name, message }));
  });
  // The SDK's own conventions give these two, so most servers have them and most clients have learnt to cope.
  return [
    ...faults,
    ...warning(declaring, "some clients reject $schema, which is in the schemas of"),
    ...warning(awkward, `with a client's prefix, only names that match ${PORTABLE_NAME.source} are safe, unlike`),
  ];
}

function warning(tools: readonly ForeignTool[], words: string): Finding[] {
  const message = `${words} ${tools.map(({ name }) => name).join(", ")}`;
  return tools.length > 0 ? [{ severity: "warning", check: "schema", message }] : [];
}

function sideFaults(schema: unknown, isInput: boolean): string[] {
  const compiled = compileSchema(schema);
  const unreadable = typeof compiled === "string" ? [`it is not valid JSON Schema (${compiled})`] : [];
  if (!isValues(schema)) return unreadable;
  const inner = partsOf(schema, "", 0);
  return [
    ...unreadable,
    ...(schema.type === "object" ? [] : ["its root is not type: object"]),
    ...(isValues(schema.properties) ? [] : ["its root has no properties"]),
    ...UNIONS.filter((union) => union in schema).map((union) => `its root has ${union}`),
    ...[["its root", schema] as const, ...inner].flatMap(([path, part]) =>
      "$ref" in part ? `${path} has a $ref` : [],
    ),
    ...(isInput ? inner.flatMap(([path, part]) => argumentFaults(part).map((fault) => `${path} ${fault}`)) : []),
  ];
}

function argumentFaults(schema: Values): string[] {
  const { type, items, format, pattern } = schema;
  const faults = {
    "has a list of types": Array.isArray(type),
    "has no plain type": type === undefined && !("$ref" in schema),
    "is an array without items": type === "array" && items === undefined,
    "has an enum of numbers": Array.isArray(schema.enum) && schema.enum.some((value) => typeof value === "number"),
    "has format: uri": format === "uri",
    "has lookaround or \\p{…} in its pattern":
      typeof pattern === "string" && /\(\?<?[=!]|\\[pP]\{/.test(pattern.replaceAll("\\\\", "_")),
  };
  return Object.entries(faults).flatMap(([fault, holds]) => (holds ? fault : []));
}

/** Each schema inside `schema`, with the path of the value that it describes. */
function partsOf(schema: Values, path: string, depth: number): (readonly [string, Values])[] {
  const { properties, items, additionalProperties: others } = schema;
  const dot = path === "" ? "" : `${path}.`;
  const named = Object.entries(isValues(properties) ? properties : {});
  const parts: [string, unknown][] = [
    ...named.map(([name, part]): [string, unknown] => [dot + name, part === true ? {} : part]),
    [`${path}[]`, items],
    // An empty schema there only says that other names are welcome.
    [`${dot}*`, isValues(others) && Object.keys(others).length > 0 && others],
    ...UNIONS.flatMap((union) => [schema[union]].flat()).map((form): [string, unknown] => [path || "its root", form]),
  ];
  return parts.flatMap(([at, part]) =>
    isValues(part) && depth < DEEPEST ? [[at, part] as const, ...partsOf(part, at, depth + 1)] : [],
  );
}
