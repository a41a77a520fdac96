import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { newFolder, runNode, type Served, serve } from "./processes.js";

export type Revision = "2025-11-25" | "2026-07-28";

export const ACCOUNT = "bench";
export const TICKETS = 100;
/** The last of the five rows that every right reply to a list has. */
const FIFTH_ROW = `"Ticket ${TICKETS - 4}`;
export const NEW_TICKET = { subject: "Printer on fire", phone: "555 0100" };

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

/** A spec with a data folder, as its owner uses them. */
export interface Owned {
  readonly data: string;
  words(...args: string[]): string[];
  /** Adds an account, and gives its token. */
  account(name: string): Promise<string>;
}

export function ownerOf(spec: string, options: readonly string[] = []): Owned {
  const data = newFolder();
  const words = (...args: string[]) => ["dist/cli/main.js", "run", spec, ...args, "--data", data, ...options];
  return {
    data,
    words,
    async account(name) {
      await runNode(words("account", "add", name, "--password-stdin"), "password");
      return runNode(words("token", "create", "--account", name, "--name", "bench", "--days", "30"));
    },
  };
}

export interface Tickets extends Served, Owned {
  readonly token: string;
}

interface Serving {
  readonly spec?: string;
  readonly database?: string;
  readonly workers?: number;
}

/** Serves bench/tickets.yaml as a user would, with an account that has a hundred tickets. */
export async function serveTickets({ spec = "bench/tickets.yaml", database, workers }: Serving = {}): Promise<Tickets> {
  const owner = ownerOf(spec, database ? ["--database", database] : []);
  const token = await owner.account(ACCOUNT);
  const served = await serve(owner.words("serve", "--port", "0", ...(workers ? ["--workers", `${workers}`] : [])));
  for (let number = 1; number <= TICKETS; number++) {
    const ticket = { ...NEW_TICKET, subject: `Ticket ${number}` };
    await (await fetch(served.url, callOf("2025-11-25", token, "create_ticket", ticket))).text();
  }
  const page = await (await fetch(served.url, callOf("2025-11-25", token))).text();
  if (!page.includes('"phone":"****"')) throw new Error(`The list is not masked: ${page}`);
  return { ...served, ...owner, token };
}

export interface Load {
  readonly perSecond: number;
  readonly p99Ms: number;
  readonly calls: number;
  readonly wrong: number;
}

/** Makes one call over and over with `wrk`, which looks for `expected` in every reply. */
export async function load(
  url: string,
  call: ReturnType<typeof callOf>,
  seconds: number,
  { connections = 16, expected = FIFTH_ROW } = {},
): Promise<Load> {
  const headers = Object.entries(call.headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const options = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout", "30s", "-s", "bench/call.lua", ...headers];
  const { stdout } = await promisify(execFile)("wrk", [...options, url, "--", call.body, expected]);
  const result: Load = JSON.parse(stdout.slice(stdout.indexOf("{")));
  if (result.wrong > 0 || result.calls === 0)
    throw new Error(`${url} gave ${result.wrong} wrong replies in ${result.calls}.`);
  return result;
}
