import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { runNode, startNode } from "./processes.js";

export interface StdioClient {
  /** Sends a request, and returns the line that answers it, which must hold `expected`. */
  ask(method: string, params: object, expected: string): Promise<string>;
  close(): Promise<unknown>;
}

/** Launches a stdio server and shakes hands. It is far thinner than the SDK's client, whose time would hide theirs. */
export async function launch(args: readonly string[]): Promise<StdioClient> {
  const child = startNode(args);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const ask: StdioClient["ask"] = async (method, params, expected) => {
    send({ id: ++id, method, params });
    const { value: line = "" } = await lines.next();
    if (line.includes(expected)) return line;
    throw new Error(`${method} was answered with: ${line}`);
  };
  const clientInfo = { name: "bench", version: "1.0.0" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }, "serverInfo");
  send({ method: "notifications/initialized" });
  return { ask, close: () => once(child, "exit", void child.stdin.end()) };
}

/** The same through the SDK's own client, as a user's program would wait for it. */
export async function launchWithSdk(args: string[]): Promise<StdioClient> {
  const client = new Client({ name: "bench", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  return {
    async ask(method, params, expected) {
      const line = JSON.stringify(await client.request({ method: method as "tools/call", params: { ...params } }));
      if (line.includes(expected)) return line;
      throw new Error(`${method} was answered with: ${line}`);
    },
    close: () => client.close(),
  };
}

/** Turns a served host's pipe on, approves this program, and returns the front end's arguments. */
export async function approvedFrontEnd(words: (...args: string[]) => string[], role: string): Promise<string[]> {
  const args = words("stdio", "--token", await runNode(words("enable")));
  const client = await launch(args);
  const waiting = client.ask("tools/call", { name: "first_call" }, "no such tool");
  let id: string | undefined;
  while (!id) id = JSON.parse(await runNode(words("clients", "--json")))[0]?.id;
  await runNode(words("clients", "approve", id, "--role", role));
  await waiting.then(client.close);
  return args;
}
