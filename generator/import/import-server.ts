import { coerce, valid } from "semver";
import { quote } from "../diagnostics/wording.js";
import { MOST_FIELDS } from "../language/field.js";
import type { FieldsSpec } from "../language/field-spec.js";
import { SPEC_VERSION, type Spec, TOOL_NAME } from "../language/spec.js";
import type { ToolSpec } from "../language/tool-spec.js";
import { defined } from "../model/defined.js";
import { kebabCase } from "../names.js";
import { importRoot } from "./import-fields.js";
import { identifier, NameBook, snakeName } from "./names.js";
import { type ForeignSchema, isObject } from "./plain-schema.js";

/** As much as the pipe carries in one message. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** What a server says of itself. */
export interface LiveServer {
  readonly name?: string;
  readonly version?: string;
  readonly instructions?: string;
  readonly capabilities?: ForeignSchema;
  readonly tools: readonly { readonly name: string }[];
}

export interface Imported {
  readonly name: string;
  readonly spec: Spec;
  /** Whatever the spec does not say as the server did. */
  readonly losses: readonly string[];
  /** Whatever the spec says that the server's schemas did not. */
  readonly notes: readonly string[];
}

interface Remarks {
  lose(what: string): void;
  note(what: string): void;
}

export function importServer(server: LiveServer): Imported {
  const [losses, notes] = [new Set<string>(), new Set<string>()];
  const name = identifier(server.name?.split("/").at(-1) ?? "", "server");
  const version = valid(server.version) ?? coerce(server.version)?.version ?? "1.0.0";
  if (name !== server.name) losses.add(`the server ${quote(server.name ?? "")} is now called ${name}`);
  if (version !== server.version) losses.add(`its version ${quote(server.version ?? "")} is now ${version}`);
  for (const feature of ["resources", "prompts", "completions"].filter((each) => server.capabilities?.[each])) {
    losses.add(`its ${feature} are left out, since only tools are imported`);
  }

  const names = toolNames(server.tools.map((tool) => tool.name));
  const tools = server.tools.map((tool, at) => {
    const own = names[at] ?? "";
    if (own !== tool.name) losses.add(`${quote(tool.name)} is now called ${own}, a name that every client accepts`);
    const remarks: Remarks = {
      lose: (what) => losses.add(`${own}: ${what}`),
      note: (what) => notes.add(`${own}: ${what}`),
    };
    return [own, importTool(tool, own, name, remarks)] as const;
  });
  const spec: Spec = {
    specVersion: SPEC_VERSION,
    server: defined({
      name,
      version,
      instructions: server.instructions,
      http: { maxBodyBytes: MAX_BODY_BYTES },
      pipe: {},
    }),
    permissions: {
      resources: [name],
      roles: { reader: { read: "all" }, writer: { read: "all", create: "all", update: "all" } },
      // The server let each of its callers call every tool.
      defaultRole: "writer",
    },
    tools: Object.fromEntries(tools),
  };
  return { name, spec, losses: [...losses], notes: [...notes] };
}

function importTool(tool: ForeignSchema, name: string, resource: string, remarks: Remarks): ToolSpec {
  const { lose } = remarks;
  const annotations = isObject(tool.annotations) ? tool.annotations : {};
  const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = annotations;
  const [title, description] = [tool.title ?? annotations.title, tool.description].map((text) =>
    typeof text === "string" && text.trim() !== "" ? text : undefined,
  );
  if (!description) lose("it has no description, so its title or name stands in");
  if (isObject(tool.execution) && tool.execution.taskSupport === "required") lose("it no longer runs as a task");
  const column = readOnlyHint === true ? "read" : destructiveHint === false ? "create" : "update";
  const input = importSide(tool.inputSchema, "input", remarks);
  const output = importSide(tool.outputSchema, "output", remarks);
  const isFree = output && Object.keys(output).length === 0;
  if (isFree) lose("its output schema names no fields, so it returns content blocks");
  return defined({
    title,
    description: description ?? title ?? name,
    handler: `./handlers/${kebabCase(name)}.ts`,
    external: openWorldHint === true || undefined,
    needs: [`${column}:${resource}`],
    hints: column !== "read" && idempotentHint === true ? { idempotentHint } : undefined,
    input: input && Object.keys(input).length > 0 ? input : undefined,
    output: isFree ? undefined : output,
  });
}

function importSide(root: unknown, side: "input" | "output", { lose, note }: Remarks): FieldsSpec | undefined {
  if (!isObject(root)) return undefined;
  const at = (path: string): string => `${side}${path && ` ${path}`}`;
  return importRoot(root, {
    root,
    trail: ["#"],
    path: "",
    isInput: side === "input",
    budget: { left: MOST_FIELDS / 2 },
    lose: (path, what) => lose(`${at(path)}: ${what}`),
    note: (path, what) => note(`${at(path)}: ${what}`),
  });
}

/** A name that is allowed stays, and no other takes it. */
function toolNames(written: readonly string[]): string[] {
  const [allowed, names] = [new RegExp(TOOL_NAME.pattern), new NameBook()];
  const kept = written.map((name) => (allowed.test(name) && !names.has(name) ? names.claim(name) : undefined));
  return written.map((name, at) => kept[at] ?? names.claim(snakeName(name, "tool")));
}
