import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { ToolError } from "../../base/tool-error.js";
import type { Caller } from "../../core/caller.js";
import { Cancellation } from "../../core/cancellation.js";
import type { Ahead, Line, Outcome } from "../../core/request.js";
import type { Revision } from "../../definition/catalogue.js";
import { isValues } from "../../schema/schema.js";
import { dialogueOf } from "../elicitation.js";
import { answerInHost, auditedName } from "../host-methods.js";
import { CODES, errorReply, type Reply, replyText } from "../json-rpc.js";
import { isRequest, type Message, readMessage, refuseBatch } from "../message.js";
import { answer } from "../methods.js";
import { progressNotes } from "../progress.js";
import { BATCHING_REVISION, has, META } from "../revisions.js";
import { callableTools, callTool, type Served } from "../served.js";
import { sendEvent } from "./event-stream.js";
import { checkHeaders, revisionOf } from "./mcp-headers.js";
import type { HttpReply } from "./reply.js";

/** The errors to which revision 2026-07-28 gives a status of their own. */
const STATUSES: Readonly<Record<number, number>> = { [CODES.methodNotFound]: 404, [CODES.missingCapability]: 400 };

export interface Admitted {
  readonly caller: Caller;
  readonly ahead?: Ahead;
  /** Admits the sender once more. A refusal is audited under the tool that the message names. */
  admit(message: unknown): Promise<Outcome<Caller>>;
  readonly headers: IncomingHttpHeaders;
  readonly response: ServerResponse;
}

/** Turns the JSON of an admitted request into its reply. */
export function answerMessages(
  served: Served,
  revisions: readonly Revision[],
): (body: unknown, sender: Admitted) => Promise<HttpReply> {
  const { catalogue } = served.server;

  const answerOne = async (
    sent: unknown,
    { caller, ahead, headers, response }: Admitted,
  ): Promise<[number, Reply?]> => {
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
      listTools: () => callableTools(served, caller),
      callTool: (name, args) => callTool(served, caller, name, args, lineOf(message, response, ahead)),
      askHost: (method, params) => answerInHost(served, caller, { method, params }, lineOf(message, response)),
    });
    return [(isStateless && "error" in reply && STATUSES[reply.error.code]) || 200, reply];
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

function lineOf(message: Message, response: ServerResponse, ahead?: Ahead): Line {
  const onProgress = progressNotes(message, (json) => sendEvent(response, json));
  // In the earlier revisions a lost connection is no cancellation, and a question would need a session.
  if (message.era !== "stateless") return { onProgress, ahead };
  const cancellation = new Cancellation();
  if (response.destroyed) cancellation.cancel();
  else response.once("close", () => response.writableEnded || cancellation.cancel());
  return { cancellation, dialogue: dialogueOf(message.meta[META.capabilities], message.params), onProgress, ahead };
}

/** For the audit entry of a request that was not admitted. */
export function calledTool(served: Served, message: unknown): string {
  if (!isValues(message) || typeof message.method !== "string" || !isValues(message.params)) return "";
  const { method, params } = message;
  if (method !== "tools/call") return auditedName(served, { method, params });
  return typeof params.name === "string" ? params.name : "";
}
