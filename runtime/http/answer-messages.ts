import type { Revision } from "../definition/catalogue.js";
import { canCall, grantsOf } from "../guards/authorize.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import type { Caller } from "../pipeline/call.js";
import { callTool } from "../pipeline/call-tool.js";
import { CODES, errorReply, type parseMessage, type Reply } from "../protocol/json-rpc.js";
import { BATCHING_REVISION, has } from "../protocol/revisions.js";
import { type Headers, refuseBatch, route } from "../protocol/route.js";
import { sharedServer, type ToolSource } from "../protocol/shared-server.js";
import { isValues } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";
import { checkHeaders, revisionOf } from "./mcp-headers.js";
import type { HttpReply } from "./reply.js";

/** Admits the request's sender once more. A refusal is audited under the tool that `toolOf` names. */
export type Admit = (toolOf: () => string) => Promise<Caller | ToolError>;

export interface Sender {
  readonly caller: Caller;
  readonly admit: Admit;
  readonly headers: Headers;
}

/** Turns the JSON of an admitted request into its reply. */
export function answerMessages(
  host: Host,
  revisions: readonly Revision[],
): (body: unknown, sender: Sender) => Promise<HttpReply> {
  const answer = sharedServer(host.server.catalogue, revisions);

  const answerOne = async (message: unknown, { caller, headers }: Sender): Promise<HttpReply & { body?: Reply }> => {
    const routed = route(message, revisions, headers);
    const refusal = checkHeaders(routed, headers, revisions);
    if (refusal) return { status: refusal.error.code === CODES.methodNotFound ? 404 : 400, body: refusal };
    if (routed.kind !== "request") return { status: 202 };
    const reply = await answer(routed.era, routed.request, toolsOf(host, caller));
    const isUnknown = routed.era === "stateless" && "error" in reply && reply.error.code === CODES.methodNotFound;
    return { status: isUnknown ? 404 : 200, body: reply };
  };

  return async (body, sender) => {
    if (!Array.isArray(body)) return answerOne(body, sender);
    const refusal = refuseBatch(
      body,
      revisionOf(sender.headers) === BATCHING_REVISION && has(revisions, BATCHING_REVISION),
    );
    if (refusal) return { status: 400, body: refusal };
    const replies: Reply[] = [];
    for (const [index, message] of body.entries()) {
      // Each message is admitted like a request of its own, or a batch would be a way around the rate limit.
      const caller = index === 0 ? sender.caller : await sender.admit(() => calledTool({ message }));
      const reply =
        caller instanceof ToolError
          ? errorReply(message, CODES.refused, `${caller.code}: ${caller.message}`)
          : (await answerOne(message, { ...sender, caller })).body;
      if (reply) replies.push(reply);
    }
    return replies.length > 0 ? { status: 200, body: replies } : { status: 202 };
  };
}

function toolsOf(host: Host, caller: Caller): ToolSource {
  return {
    async listTools() {
      const grants = await grantsOf(host, caller).catch((error) => {
        host.log("error", describeError(error));
        throw new Error("The server could not read its switches. Its log has the cause.");
      });
      const callable = new Set(host.server.tools.filter((tool) => canCall(tool, grants)).map(({ name }) => name));
      return host.server.catalogue.tools.filter(({ name }) => callable.has(name));
    },
    callTool: (name, args) => callTool(host, caller, name, args),
  };
}

/** For the audit entry of a request that was not admitted. */
export function calledTool(parsed: ReturnType<typeof parseMessage>): string {
  const message = "message" in parsed && isValues(parsed.message) ? parsed.message : {};
  const name = message.method === "tools/call" && isValues(message.params) ? message.params.name : undefined;
  return typeof name === "string" ? name : "";
}
