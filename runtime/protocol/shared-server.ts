import {
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolError,
  type RequestId,
  Server,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Catalogue, ListedTool, Revision } from "../definition/catalogue.js";
import { isValues, type Values } from "../schema/schema.js";
import { CODES, errorReply, nestsTooDeep, parseMessage, type Reply } from "./json-rpc.js";
import { type Era, has, inEra } from "./revisions.js";

/** The tools, as one request's caller may use them. */
export interface ToolSource {
  listTools(): Promise<readonly ListedTool[]>;
  /** Gives nothing for a tool that does not exist. */
  callTool(name: string, args: Values): Promise<CallToolResult | undefined>;
}

interface Exchange {
  readonly source: ToolSource;
  /** They travel beside the message: the SDK refuses `null`, and its copy of an object drops `__proto__` unseen. */
  readonly args: Values;
  finish(reply: Reply): void;
}

export type Answer = (era: Era, request: JSONRPCRequest, source: ToolSource) => Promise<Reply>;

/**
 * One long-lived SDK server for each era, shared by every caller. Requests reach it under ids of our own, and
 * notifications never do, so nothing that one caller sends can touch another's request.
 */
export function sharedServer(catalogue: Catalogue, revisions: readonly Revision[]): Answer {
  const exchanges = new Map<RequestId, Exchange>();
  const transports: Partial<Record<Era, Promise<Transport>>> = {};
  let lastId = 0;

  const connect = async (era: Era): Promise<Transport> => {
    const transport: Transport = {
      start: async () => {},
      close: async () => {},
      send: async (message: JSONRPCMessage) => {
        if (!("method" in message) && message.id !== undefined) exchanges.get(message.id)?.finish(message as Reply);
      },
    };
    const server = sdkServer(catalogue, era, inEra(revisions, era), (id) => exchanges.get(id) as Exchange);
    if (era === "stateless") serveStdio(() => server, { transport, legacy: "reject" });
    else await server.connect(transport);
    return transport;
  };

  return async (era, request, source) => {
    transports[era] ??= connect(era);
    const transport = await transports[era];
    const id = ++lastId;
    const args = request.method === "tools/call" ? argumentsIn(request) : {};
    if (!args) return errorReply(request, CODES.invalidParams, "The arguments of a call must be an object.");
    const params = request.params && { ...request.params, arguments: undefined };
    const reply = await new Promise<Reply>((finish) => {
      exchanges.set(id, { source, args, finish });
      transport.onmessage?.({ ...request, id, ...(params && { params }) });
    }).finally(() => exchanges.delete(id));
    return { ...reply, id: request.id };
  };
}

/** Some clients pass on the model's text without parsing it. */
function argumentsIn({ params }: JSONRPCRequest): Values | undefined {
  const sent = params?.arguments ?? {};
  if (typeof sent !== "string") return isValues(sent) ? sent : undefined;
  const parsed = parseMessage(Buffer.from(sent));
  return "message" in parsed && isValues(parsed.message) && !nestsTooDeep(parsed.message) ? parsed.message : undefined;
}

function sdkServer(
  catalogue: Catalogue,
  era: Era,
  revisions: readonly Revision[],
  exchangeOf: (id: RequestId) => Exchange,
): Server {
  const { name, version, instructions } = catalogue;
  const capabilities = { tools: {} };
  const server = new Server(
    { name, version },
    { capabilities, instructions, cacheHints: { "tools/list": { ttlMs: 0, cacheScope: "private" } } },
  );
  if (era === "handshake") {
    // The SDK's own handler would remember this client, and its revision, for all the others.
    server.setRequestHandler("initialize", ({ params }) => ({
      protocolVersion: has(revisions, params.protocolVersion) ? params.protocolVersion : String(revisions.at(-1)),
      capabilities,
      serverInfo: { name, version },
      instructions,
    }));
  }
  server.setRequestHandler("tools/list", async (_, { mcpReq }) => ({
    tools: (await exchangeOf(mcpReq.id).source.listTools()) as Tool[],
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const { source, args } = exchangeOf(mcpReq.id);
    const result = await source.callTool(params.name, args);
    if (!result)
      throw new ProtocolError(CODES.invalidParams, "There is no such tool. Call tools/list for their names.");
    return result;
  });
  return server;
}
