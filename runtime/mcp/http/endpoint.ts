import type { IncomingMessage, ServerResponse } from "node:http";
import Negotiator from "negotiator";
import { describeError } from "../../base/log.js";
import { ToolError } from "../../base/tool-error.js";
import type { Catalogue } from "../../definition/catalogue.js";
import { isValues } from "../../schema/schema.js";
import type { TraceContext } from "../../telemetry/spans.js";
import { parseMessage, replyText } from "../json-rpc.js";
import { inMessageSpan } from "../request-span.js";
import type { Served } from "../served.js";
import { answerMessages, calledTool } from "./answer-messages.js";
import { shareWithOrigin } from "./cross-origin.js";
import { endStream } from "./event-stream.js";
import { inStep } from "./in-step.js";
import { whyForeign } from "./origin.js";
import { readBody } from "./read-body.js";
import { type HttpReply, rejection, send, unadmitted } from "./reply.js";

export type Listener = (request: IncomingMessage, response: ServerResponse) => void;

const JSON_TYPE = /^application\/json[ \t]*(;|$)/i;
const REPLY_TYPES = ["application/json", "text/event-stream"];
/** What nearly every client sends, and need not be parsed. */
const USUAL_ACCEPT = REPLY_TYPES.join(", ");

/** The MCP endpoint. It answers every request that it is given, at whatever path. */
export function mcpEndpoint(served: Served, http: NonNullable<Catalogue["http"]>, publicUrl?: URL): Listener {
  const answer = answerMessages(served, http.protocols);
  const names = { publicUrl, allowedOrigins: http.allowedOrigins };
  const mustAccept = http.strictAccept ? REPLY_TYPES : REPLY_TYPES.slice(0, 1);

  const accepts = (request: IncomingMessage): boolean => {
    const { accept } = request.headers;
    if (!accept) return !http.strictAccept;
    return accept === USUAL_ACCEPT || new Negotiator(request).mediaTypes(mustAccept).length === mustAccept.length;
  };

  const replyTo = async (request: IncomingMessage, response: ServerResponse): Promise<HttpReply> => {
    const foreign = whyForeign(request, names);
    if (request.method !== "POST") {
      if (foreign) return rejection(403, foreign);
      return { ...rejection(405, "This endpoint keeps no session and takes only POST."), headers: { Allow: "POST" } };
    }
    const body = await readBody(request, http.maxBodyBytes);
    if (!Buffer.isBuffer(body)) return body;
    const parsed = parseMessage(body);
    const sent = "message" in parsed ? parsed.message : undefined;
    if (foreign) return rejection(403, foreign, sent);
    if (request.url?.includes("?")) {
      return rejection(422, "This endpoint takes no query string. A token goes in the Authorization header.", sent);
    }

    await inStep();
    return inMessageSpan(served, sent, request.headers as TraceContext, () =>
      admitAndAnswer(request, response, parsed),
    );
  };

  const admitAndAnswer = async (
    request: IncomingMessage,
    response: ServerResponse,
    parsed: ReturnType<typeof parseMessage>,
  ): Promise<HttpReply> => {
    const [{ headers }, sent] = [request, "message" in parsed ? parsed.message : undefined];
    const admit = (message: unknown) =>
      served.pipeline.admit(served.callers.ofRequest(request), calledTool(served, message));
    const ahead = isValues(sent) && sent.method === "tools/call" ? served.pipeline.readAhead() : undefined;
    const caller = await admit(sent);
    if (caller instanceof ToolError) return unadmitted(caller, sent);

    if (!JSON_TYPE.test(headers["content-type"] ?? "")) {
      return rejection(415, "The Content-Type must be application/json.", sent);
    }
    if (!accepts(request)) return rejection(406, `Accept must cover ${mustAccept.join(" and ")}.`, sent);
    if ("error" in parsed) return { status: 400, body: replyText(parsed) };
    return answer(sent, { caller, ahead, admit, headers, response });
  };

  return async (request, response) => {
    const preflight = shareWithOrigin(request, response, http.allowedOrigins);
    if (preflight) return send(response, preflight);
    const reply = await replyTo(request, response).catch((error) => {
      served.log("error", describeError(error));
      return rejection(500, "internal: The server failed. Its log has the cause.");
    });
    if (response.headersSent) endStream(response, reply);
    else send(response, reply);
  };
}
