import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ServerDefinition } from "../definition/server.js";
import { type ByName, mapped } from "./oracle/fields.js";
import { digestOf, readSpec, yamlFiles } from "./oracle/read-spec.js";
import { type Tested, testedOf, type WrittenTool } from "./tested.js";

/** The spec that a server was generated from. */
export interface SpecSource {
  /** The test's own URL, and the way from its folder to the spec's file or folder. */
  readonly from: string;
  readonly spec: string;
  readonly digest: string;
}

/** What a test of format 1 has in place of its spec. */
export interface Outline {
  readonly roles: ByName<ByName<readonly string[]>>;
  readonly switches: ByName<readonly string[]>;
  readonly tools: ByName<WrittenTool & { readonly verb: string; readonly of?: string | readonly string[] }>;
}

/** What a generated test holds its server to, and the path by which `toolwright test` would know the spec. */
export function loadSource(server: ServerDefinition, source: SpecSource | Outline): [tested: Tested, spec: string] {
  const { name, command } = server.catalogue;
  if ("tools" in source)
    return [testedByOutline(server, source), [`spec/${command}`, "spec"].find(existsSync) ?? "SPEC"];
  // A test that was compiled into a folder such as dist/ lies one level further from its spec.
  const paths = ["..", "../.."].map((up) => relative(".", resolve(fileURLToPath(source.from), up, source.spec)) || ".");
  const path = paths.find((each) => yamlFiles(each).length > 0);
  if (!path)
    throw new Error(
      `The spec of ${name} is missing from ${paths[0]}. If it has moved, give its new path to \`toolwright generate\`.`,
    );
  if (digestOf(readSpec(path, { locatesFiles: false })) !== source.digest)
    throw new Error(`${path} has changed since ${name} was generated from it. Run \`toolwright generate\`.`);
  return [testedOf(server, readSpec(path)), path];
}

/** An outline has no records and no schemas, so those are taken from the generated code, on trust. */
function testedByOutline(server: ServerDefinition, { roles, switches, tools }: Outline): Tested {
  const spec = {
    tools: mapped(tools, ({ verb, of, ...keys }) => ({ [verb]: of, ...keys })),
    permissions: { resources: server.policy.resources, roles, switches: mapped(switches, (guards) => ({ guards })) },
  };
  const tested = testedOf(server, { ...spec, server: server.catalogue }, server.records);
  const withSchemas = tested.tools.map((tool) => {
    const { input = {}, output, external } = server.tools.find(({ name }) => name === tool.name) ?? {};
    return { ...tool, input, output, external };
  });
  return { ...tested, tools: withSchemas, config: server.config ?? {} };
}
