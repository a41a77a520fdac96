import {
  type BaseContext,
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolError,
  type RequestId,
  Server,
  type ServerContext,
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
  // Not a Map: the tables that one outgrows keep their entries, and so every reply, until a full collection.
  const exchanges: Record<RequestId, Exchange> = Object.create(null);
  const inlets: Partial<Record<Era, Promise<Inlet>>> = {};
  let lastId = 0;

  const connect = async (era: Era): Promise<Inlet> => {
    const transport: Transport = {
      start: async () => {},
      close: async () => {},
      send: async (message: JSONRPCMessage) => {
        if (!("method" in message) && message.id !== undefined) exchanges[message.id]?.finish(message as Reply);
      },
    };
    const server = sdkServer(catalogue, era, inEra(revisions, era), (id) => exchanges[id] as Exchange);
    if (era === "stateless") serveStdio(() => server, { transport, legacy: "reject" });
    else await server.connect(transport);
    return inletOf(server, transport);
  };

  return async (era, request, source) => {
    inlets[era] ??= connect(era);
    const deliver = await inlets[era];
    const id = ++lastId;
    const args = request.method === "tools/call" ? argumentsIn(request) : {};
    if (!args) return errorReply(request, CODES.invalidParams, "The arguments of a call must be an object.");
    const params = request.params && { ...request.params, arguments: undefined };
    const reply = await new Promise<Reply>((finish) => {
      exchanges[id] = { source, args, finish };
      deliver({ ...request, id, ...(params && { params }) });
    }).finally(() => delete exchanges[id]);
    return { ...reply, id: request.id };
  };
}

type Inlet = (request: JSONRPCRequest) => void;

/**
 * Through its transport, the SDK would first try each request as two kinds of response. `route` has ruled those out,
 * and the failed parses outlive young collections, at a third of a call's time. The way past them is private, which is
 * why package.json names one version of the SDK. Until `serveStdio` has connected the server, it needs the requests.
 */
function inletOf(server: Server, transport: Transport): Inlet {
  const requests = server as unknown as { _onrequest: Inlet };
  return (request) => (server.transport ? requests._onrequest(request) : transport.onmessage?.(request));
}

/** Some clients pass on the model's text without parsing it. */
function argumentsIn({ params }: JSONRPCRequest): Values | undefined {
  const sent = params?.arguments ?? {};
  if (typeof sent !== "string") return isValues(sent) ? sent : undefined;
  const parsed = parseMessage(Buffer.from(sent));
  return "message" in parsed && isValues(parsed.message) && !nestsTooDeep(parsed.message) ? parsed.message : undefined;
}

/** No handler here logs to a client or asks it anything, so none needs the context that is built for that. */
class ToolServer extends Server {
  protected override buildContext(context: BaseContext): ServerContext {
    return context as ServerContext;
  }
}

function sdkServer(
  catalogue: Catalogue,
  era: Era,
  revisions: readonly Revision[],
  exchangeOf: (id: RequestId) => Exchange,
): Server {
  const { name, version, instructions } = catalogue;
  const capabilities = { tools: {} };
  const server = new ToolServer(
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
  // For a registered handler the SDK would parse the arguments and the result, which the pipeline validates itself.
  server.fallbackRequestHandler = async ({ id, method, params }) => {
    if (method !== "tools/call") throw new ProtocolError(CODES.methodNotFound, "Method not found");
    const { source, args } = exchangeOf(id);
    const result = typeof params?.name === "string" && (await source.callTool(params.name, args));
    if (result) return result;
    throw new ProtocolError(CODES.invalidParams, "There is no such tool. Call tools/list for their names.");
  };
  return server;
}
