import { Refusal } from "../../command-line/program.js";
import type { JsonSchema } from "../inputs/json-schema.js";
import { casesFor } from "./arguments.js";
import { compileSchema } from "./compile-schema.js";
import { Connection } from "./connection.js";
import { type Examinee, Examiner } from "./examiner.js";
import { type ForeignTool, listTools } from "./list-tools.js";
import { checkProtocol } from "./protocol.js";
import { REPORTERS, type Report } from "./report.js";
import { checkSchemas } from "./schema-rules.js";
import type { Target } from "./target.js";

export interface ForeignOptions {
  readonly allowWrites?: boolean;
  /** The names of tools that must not be called. */
  readonly skip?: readonly string[];
  readonly seed?: number;
  /** The most valid inputs for each tool. */
  readonly runs?: number;
  readonly reporter?: keyof typeof REPORTERS;
}

/** Tests any MCP server from its own `tools/list`. Throws a `Refusal` if it cannot get that far. */
export async function testForeign(target: Target, options: ForeignOptions): Promise<{ text: string; failed: boolean }> {
  const connection = new Connection(target);
  const report = await examine(connection, options).finally(() => connection.close());
  return {
    text: REPORTERS[options.reporter ?? "text"](report),
    failed: report.findings.some(({ severity }) => severity === "fault"),
  };
}

async function examine(connection: Connection, options: ForeignOptions): Promise<Report> {
  const { seed = 1, skip = [] } = options;
  const { name = "A server without a name", version = "" } = (await connection.open()).getServerVersion() ?? {};
  const tools = await listTools(connection);
  // A slip in a name must not let the tool be called after all.
  const unknown = skip.find((skipped) => !tools.some((tool) => tool.name === skipped));
  if (unknown !== undefined)
    throw new Refusal(`--skip names ${unknown}, which the server does not list. No tool was called.`);

  const plans = tools.map((tool) => ({ tool: tool.name, plan: planFor(tool, { ...options, seed }) }));
  const examinees = plans.flatMap(({ plan }) => (typeof plan === "string" ? [] : plan));
  const examiner = new Examiner(connection);
  // What is likeliest to end a server comes last, since one that is reached by URL cannot be started again.
  for (const examinee of examinees) await examiner.checkValid(examinee);
  for (const examinee of examinees) await examiner.checkInvalid(examinee);
  for (const examinee of examinees) await examiner.checkLong(examinee);
  await checkProtocol(examiner, tools);
  if (examiner.isServerGone) {
    const message = "the server did not come back, so the checks after its crash were not run";
    examiner.findings.push({ severity: "warning", check: "protocol", message });
  }
  return {
    server: `${name} ${version}`,
    seed,
    findings: [...checkSchemas(tools), ...examiner.findings],
    called: examinees.map(({ tool, accepted, refused }) => ({ tool, accepted, refused })),
    leftOut: plans.flatMap(({ tool, plan }) => (typeof plan === "string" ? { tool, reason: plan } : [])),
  };
}

/** How to test a tool, or why it is left out. */
function planFor(
  tool: ForeignTool,
  { allowWrites, skip, seed, runs = 20 }: ForeignOptions & { seed: number },
): Examinee | string {
  if (skip?.includes(tool.name)) return "named by --skip";
  if (!allowWrites && tool.annotations?.readOnlyHint !== true)
    return "not marked readOnlyHint; --allow-writes calls it";
  if (tool.execution?.taskSupport === "required") return "runs only as a task";
  const [fits, output] = [compileSchema(tool.inputSchema), compileSchema(tool.outputSchema)];
  const fitsOutput = typeof output === "string" ? undefined : output;
  if (typeof fits === "string") return "its input schema cannot be read";
  try {
    const cases = casesFor({ type: "object", ...(tool.inputSchema as JsonSchema) }, fits, seed, runs);
    if (cases.valid.length === 0) return "no input was found that fits its schema";
    return { tool: tool.name, cases, fitsOutput, faulted: new Set(), accepted: 0, refused: 0 };
  } catch (error) {
    return `no input could be made for it: ${(error as Error).message}`;
  }
}
