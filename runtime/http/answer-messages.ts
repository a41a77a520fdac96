import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { ListedTool, Revision } from "../definition/catalogue.js";
import { canCall, grantsOf } from "../guards/authorize.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import type { Caller } from "../pipeline/call.js";
import { callTool } from "../pipeline/call-tool.js";
import { CODES, errorReply, type Reply, replyText } from "../protocol/json-rpc.js";
import { isRequest, readMessage, refuseBatch } from "../protocol/message.js";
import { answer } from "../protocol/methods.js";
import { BATCHING_REVISION, has } from "../protocol/revisions.js";
import { isValues } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";
import { checkHeaders, revisionOf } from "./mcp-headers.js";
import type { HttpReply } from "./reply.js";

export interface Sender {
  readonly caller: Caller;
  /** Admits the sender once more. A refusal is audited under the tool that the message names. */
  admit(message: unknown): Promise<Caller | ToolError>;
  readonly headers: IncomingHttpHeaders;
  readonly response: ServerResponse;
}

/** Turns the JSON of an admitted request into its reply. */
export function answerMessages(
  host: Host,
  revisions: readonly Revision[],
): (body: unknown, sender: Sender) => Promise<HttpReply> {
  const { catalogue } = host.server;

  const answerOne = async (sent: unknown, { caller, headers, response }: Sender): Promise<[number, Reply?]> => {
    const revision = revisionOf(headers);
    const message = readMessage(sent, revision);
    if ("error" in message) return [400, message];
    const refusal = checkHeaders(message, headers, revisions);
    if (refusal) return [400, refusal];
    if (!isRequest(message)) return [202];
    const isStateless = message.era === "stateless";
    const reply = await answer(message, {
      catalogue,
      revisions,
      revision,
      listTools: () => callableTools(host, caller),
      // The earlier revisions say that a lost connection is no cancellation.
      callTool: (name, args) => callTool(host, caller, name, args, isStateless ? hangUpOf(response) : undefined),
    });
    return [isStateless && "error" in reply && reply.error.code === CODES.methodNotFound ? 404 : 200, reply];
  };

  return async (body, sender) => {
    if (!Array.isArray(body)) {
      const [status, reply] = await answerOne(body, sender);
      return { status, body: reply && replyText(reply) };
    }
    const isBatching = revisionOf(sender.headers) === BATCHING_REVISION && has(revisions, BATCHING_REVISION);
    const refusal = refuseBatch(body, isBatching);
    if (refusal) return { status: 400, body: replyText(refusal) };
    const replies: Reply[] = [];
    for (const [index, message] of body.entries()) {
      // Each message is admitted like a request of its own, or a batch would be a way around the rate limit.
      const caller = index === 0 ? sender.caller : await sender.admit(message);
      const reply =
        caller instanceof ToolError
          ? errorReply(message, CODES.refused, `${caller.code}: ${caller.message}`)
          : (await answerOne(message, { ...sender, caller }))[1];
      if (reply) replies.push(reply);
    }
    return replies.length > 0 ? { status: 200, body: replyText(replies) } : { status: 202 };
  };
}

function hangUpOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  else response.once("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}

async function callableTools(host: Host, caller: Caller): Promise<ListedTool[]> {
  const grants = await grantsOf(host, caller).catch((error) => {
    host.log("error", describeError(error));
    throw new ToolError("unavailable", "The server could not read its switches. Its log has the cause.");
  });
  const callable = new Set(host.server.tools.filter((tool) => canCall(tool, grants)).map(({ name }) => name));
  return host.server.catalogue.tools.filter(({ name }) => callable.has(name));
}

/** For the audit entry of a request that was not admitted. */
export function calledTool(message: unknown): string {
  const name = isValues(message) && message.method === "tools/call" && isValues(message.params) && message.params.name;
  return typeof name === "string" ? name : "";
}
