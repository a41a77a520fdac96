import { request as httpRequest, type IncomingHttpHeaders, type RequestOptions } from "node:http";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { type Options, start } from "./processes.js";

// Clients that send just what they are told to, for all that no SDK would send.

export const HANDSHAKE = "2025-11-25";
export const STATELESS = "2026-07-28";
export const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", HANDSHAKE, STATELESS];

type Id = string | number;
type Params = Record<string, unknown>;

export function message(id: Id | undefined, method: string, params?: Params, revision = HANDSHAKE) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientCapabilities": {},
    ...(params?._meta as object),
  };
  return { jsonrpc: "2.0", id, method, params: revision < STATELESS ? params : { ...params, _meta } };
}

export const toolCall = (id: Id, name: string, args?: unknown, revision?: string) =>
  message(id, "tools/call", { name, arguments: args }, revision);

export const initialize = (protocolVersion: string, id: Id = "hello", name = "raw") =>
  message(id, "initialize", { protocolVersion, capabilities: {}, clientInfo: { name, version: "1" } });

/** The headers that a client of that revision sends with this message. */
export function headersFor(token: string, sent?: ReturnType<typeof message>, revision = HANDSHAKE) {
  return {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": revision,
    ...(revision >= STATELESS && { "mcp-method": sent?.method, "mcp-name": sent?.params?.name as string }),
  };
}

export interface RawRequest extends Omit<RequestOptions, "headers"> {
  /** One that is undefined is not sent. */
  headers?: Record<string, string | undefined>;
  body?: unknown;
  /** Leaves the request unfinished. */
  keepsSending?: boolean;
}

export function sendHttp(url: string, { headers = {}, body = "", keepsSending, ...options }: RawRequest = {}) {
  // biome-ignore lint/suspicious/noExplicitAny: a test reads whatever came back
  return new Promise<{ status: number; headers: IncomingHttpHeaders; body: any }>((resolve, reject) => {
    const given = Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
    const request = httpRequest(url, { method: "POST", headers: given, ...options }, async (response) => {
      const received = await text(response);
      const isJson = received !== "" && response.headers["content-type"]?.startsWith("application/json");
      resolve({
        status: response.statusCode as number,
        headers: response.headers,
        body: isJson ? JSON.parse(received) : received,
      });
      if (keepsSending) request.destroy();
    }).on("error", reject);
    const bytes = typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    if (keepsSending) request.write(bytes);
    else request.end(bytes);
  });
}

export const post = (url: string, token: string, body: ReturnType<typeof message>, revision?: string) =>
  sendHttp(url, { headers: headersFor(token, body, revision), body });

export const line = (sent: unknown) => `${JSON.stringify(sent)}\n`;

/** Starts a front end. Reading its replies fails if anything but lines of JSON has reached its output. */
export function rawStdio(args: readonly string[], options?: Options) {
  const process = start(args, options);
  const write = (bytes: string | Buffer) => new Promise((resolve) => process.child.stdin.write(bytes, resolve));
  let read = 0;
  /** The next lines of output. */
  const take = async (count: number) => {
    const lines = () => process.output.stdout.slice(read).split("\n").slice(0, -1);
    await vi.waitUntil(() => lines().length >= count, { timeout: 30_000, interval: 5 });
    const taken = lines().slice(0, count);
    for (const { length } of taken) read += length + 1;
    return taken.map((reply) => JSON.parse(reply));
  };
  const next = async () => (await take(1))[0];
  return { ...process, write, take, next, ask: (sent: unknown) => write(line(sent)).then(next) };
}

export const textOf = (reply: { result: { content: { text: string }[] } }) => reply.result.content[0]?.text;
