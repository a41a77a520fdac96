import type { IncomingMessage, ServerResponse } from "node:http";
import { isJsonContentType } from "@modelcontextprotocol/server";
import Negotiator from "negotiator";
import type { Catalogue } from "../definition/catalogue.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import { admitToken } from "../pipeline/admit.js";
import { admitIdentity } from "../pipeline/admit-identity.js";
import { parseMessage } from "../protocol/json-rpc.js";
import { ToolError } from "../tool-error.js";
import { type Admit, answerMessages, calledTool } from "./answer-messages.js";
import { shareWithOrigin } from "./cross-origin.js";
import { inStep } from "./in-step.js";
import { mcpHeaders } from "./mcp-headers.js";
import { isForeign } from "./origin.js";
import { readBody } from "./read-body.js";
import { type HttpReply, rejection, send, unadmitted } from "./reply.js";

export type Listener = (request: IncomingMessage, response: ServerResponse) => void;

const ACCEPTED = ["application/json", "text/event-stream"];
/** What nearly every client sends, and need not be parsed. */
const USUAL_ACCEPT = ACCEPTED.join(", ");
/** How long a refused upload is left open, so that a client that is still sending gets to read the refusal. */
const LINGER_MS = 1000;

/** The MCP endpoint. It answers every request that it is given, at whatever path. */
export function mcpEndpoint(host: Host, http: NonNullable<Catalogue["http"]>, publicUrl?: URL): Listener {
  const answer = answerMessages(host, http.protocols);
  const names = { publicUrl, allowedOrigins: http.allowedOrigins };
  const identify = host.server.extension?.identify;

  const replyTo = async (request: IncomingMessage): Promise<HttpReply> => {
    const { headers } = request;
    if (request.method !== "POST")
      return rejection(405, "This endpoint keeps no session and takes only POST.", { Allow: "POST" });
    const body = await readBody(request, http.maxBodyBytes);
    if (!Buffer.isBuffer(body)) return body;
    if (isForeign(request, names)) return rejection(403, "The request's Origin or Host is not allowed.");
    if (request.url?.includes("?"))
      return rejection(422, "This endpoint takes no query string. A token goes in the Authorization header.");

    await inStep();
    const admit: Admit = (toolOf) =>
      identify
        ? admitIdentity(host, identify, request, toolOf)
        : admitToken(host, headers.authorization?.match(/^bearer +(\S+)$/i)?.[1], toolOf);
    const caller = await admit(() => calledTool(parseMessage(body)));
    if (caller instanceof ToolError) return unadmitted(caller);

    if (!isJsonContentType(headers["content-type"]))
      return rejection(415, "The Content-Type must be application/json.");
    if (!acceptsBoth(request)) {
      return rejection(406, `Accept must cover both ${ACCEPTED.join(" and ")}.`);
    }
    const parsed = parseMessage(body);
    if ("error" in parsed) return { status: 400, body: parsed };
    return answer(parsed.message, { caller, admit, headers: mcpHeaders(headers) });
  };

  return async (request, response) => {
    const preflight = shareWithOrigin(request, response, http.allowedOrigins);
    if (preflight) return send(response, preflight);
    const reply = await replyTo(request).catch((error) => {
      host.log("error", describeError(error));
      return rejection(500, "internal: The server failed. Its log has the cause.");
    });
    if (reply.status === 413 || reply.status === 408) abandonUpload(request, response);
    send(response, reply);
  };
}

function acceptsBoth(request: IncomingMessage): boolean {
  const { accept } = request.headers;
  if (accept === USUAL_ACCEPT) return true;
  return Boolean(accept) && new Negotiator(request).mediaTypes(ACCEPTED).length === ACCEPTED.length;
}

function abandonUpload(request: IncomingMessage, response: ServerResponse): void {
  const { socket } = request;
  response.setHeader("Connection", "close");
  // Node would close at once, and unread bytes turn a close into a reset that can overtake the reply.
  socket.destroySoon = () => {
    socket.end();
    request.resume();
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
  };
}
