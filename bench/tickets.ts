import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { newFolder, runNode, type Served, serve } from "./processes.js";

export type Revision = "2025-11-25" | "2026-07-28";

export const ACCOUNT = "bench";
const TICKETS = 100;
/** The last of the five rows that every right reply has. */
export const FIFTH_ROW = `"subject":"Ticket ${TICKETS - 4}"`;

export function callOf(revision: Revision, token: string, name = "list_tickets", args: object = { limit: 5 }) {
  const isStateless = revision === "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1.0.0" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers: Record<string, string> = {
    Authorization: `Bearer ${token}`,
    "Content-Type": "application/json",
    Accept: "application/json, text/event-stream",
    "MCP-Protocol-Version": revision,
    ...(isStateless && { "Mcp-Method": "tools/call", "Mcp-Name": name }),
  };
  const params = { name, arguments: args, ...(isStateless && { _meta }) };
  return { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }) };
}

export interface Tickets extends Served {
  readonly data: string;
  readonly token: string;
  words(...args: string[]): string[];
}

/** Serves bench/tickets.yaml as a user would, with an account that has a hundred tickets. */
export async function serveTickets(options: readonly string[] = []): Promise<Tickets> {
  const data = newFolder();
  const words = (...args: string[]) => [
    "dist/cli/main.js",
    "run",
    "bench/tickets.yaml",
    ...args,
    "--data",
    data,
    ...options,
  ];
  await runNode(words("account", "add", ACCOUNT, "--password-stdin"), "password");
  const token = await runNode(words("token", "create", "--account", ACCOUNT, "--name", "bench", "--days", "30"));
  const served = await serve(words("serve", "--port", "0"));
  for (let number = 1; number <= TICKETS; number++) {
    const ticket = { subject: `Ticket ${number}`, phone: "555 0100" };
    await (await fetch(served.url, callOf("2025-11-25", token, "create_ticket", ticket))).text();
  }
  const page = await (await fetch(served.url, callOf("2025-11-25", token))).text();
  if (!page.includes('"phone":"****"')) throw new Error(`The list is not masked: ${page}`);
  return { ...served, data, token, words };
}

export interface Load {
  readonly perSecond: number;
  readonly p99Ms: number;
  readonly calls: number;
  readonly wrong: number;
}

/** Lists five tickets over and over with `wrk`, which looks at every reply. */
export async function load(
  url: string,
  call: ReturnType<typeof callOf>,
  seconds: number,
  connections = 16,
): Promise<Load> {
  const headers = Object.entries(call.headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const options = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "30s", "-s", "bench/call.lua", ...headers];
  const { stdout } = await promisify(execFile)("wrk", [...options, url, "--", call.body, FIFTH_ROW]);
  const result: Load = JSON.parse(stdout.slice(stdout.indexOf("{")));
  if (result.wrong > 0 || result.calls === 0)
    throw new Error(`${url} gave ${result.wrong} wrong replies in ${result.calls}.`);
  return result;
}
