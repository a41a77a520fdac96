import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, expect } from "vitest";
import { environment } from "./processes.js";

/** 2.x asks for the newest revision, and falls back to a handshake. */
export type Sdk = "1.x" | "2.x";
export const SDKS: Sdk[] = ["1.x", "2.x"];

const INFO = { name: "test-client", version: "1.0.0" };
const open = new Set<{ close(): Promise<void> }>();
afterAll(() => Promise.all([...open].map((client) => client.close())));

export function connectHttp(url: string, token: string, sdk: Sdk = "2.x") {
  const Transport = sdk === "1.x" ? Http1 : StreamableHTTPClientTransport;
  return connect(sdk, new Transport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
}

export function connectStdio(args: string[], sdk: Sdk = "2.x", env: Record<string, string> = {}) {
  const Transport = sdk === "1.x" ? Stdio1 : StdioClientTransport;
  return connect(sdk, new Transport({ command: process.execPath, args, env: { ...environment(), ...env } }));
}

export type TestClient = Awaited<ReturnType<typeof connect>>;

async function connect(sdk: Sdk, transport: unknown) {
  const client = (
    sdk === "1.x" ? new Client1(INFO) : new Client(INFO, { versionNegotiation: { mode: "auto" } })
  ) as Client;
  await client.connect(transport as never);
  open.add(client);
  // The SDK holds each result against the output schema that it has seen in this list.
  const { tools } = await client.listTools();
  const raw = (name: string, args?: object) => client.callTool({ name, arguments: args as Record<string, unknown> });
  const textOf = (result: Awaited<ReturnType<typeof raw>>) => (result.content[0] as { text: string }).text;
  return {
    sdk: client,
    tools: tools.map(({ name }) => name),
    raw,
    /** The result of a call that must succeed. */
    async call(name: string, args?: object) {
      const result = await raw(name, args);
      expect(result.isError, textOf(result)).toBeFalsy();
      expect(JSON.parse(textOf(result))).toEqual(result.structuredContent);
      return JSON.parse(textOf(result));
    },
    /** The text of a call that must fail. */
    async refusal(name: string, args?: object) {
      const result = await raw(name, args);
      expect(result, textOf(result)).toMatchObject({ isError: true });
      expect(result).not.toHaveProperty("structuredContent");
      return textOf(result);
    },
  };
}
