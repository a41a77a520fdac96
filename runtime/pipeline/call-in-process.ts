import type { CallToolResult } from "@modelcontextprotocol/server";
import { cellsOf } from "../access/roles.js";
import type { Identity } from "../definition/identify.js";
import type { Host } from "../host/host.js";
import type { Values } from "../schema/schema.js";
import { type ErrorCode, ToolError } from "../tool-error.js";
import { callTool } from "./call-tool.js";
import { refuse } from "./refuse.js";

/** Admits and runs the call of someone whom this process has identified itself, by `way`. A refusal is thrown. */
export async function callInProcess(
  host: Host,
  who: Identity,
  way: string,
  tool: string,
  args: Values,
): Promise<CallToolResult> {
  const { account, role, claims } = who;
  const name = `${account} (${way})`;
  try {
    host.guards.checkUnlocked(host);
    await host.guards.limitRate(host, `account:${account}`);
    host.vault.touch();
  } catch (error) {
    throw await refuse(host, "admissions", { caller: name, account, tool }, error);
  }
  const reply = await callTool(
    host,
    { name, account, role, claims, cells: cellsOf(host.server.policy, role) },
    tool,
    args,
  );
  if (!reply)
    throw new ToolError("not_found", `There is no tool ${tool}. There are: ${[...host.tools.keys()].join(", ")}.`);
  const [first] = reply.content;
  if (!reply.isError || first?.type !== "text") return reply;
  const [code, ...message] = first.text.split(": ");
  throw new ToolError(code as ErrorCode, message.join(": "));
}
