import type { Readable, Writable } from "node:stream";
import { ToolError } from "../../base/tool-error.js";
import type { Dialogue, Line } from "../../core/request.js";
import type { Catalogue, Revision } from "../../definition/catalogue.js";
import type { Site } from "../../definition/site.js";
import { isValues, type Values } from "../../schema/schema.js";
import { dialogueOf, isInputRequired } from "../elicitation.js";
import { CODES, errorReply, parseMessage, type Reply, replyText } from "../json-rpc.js";
import {
  isRequest,
  type Message,
  readMessage,
  refuseBatch,
  refuseEnvelope,
  refuseEra,
  refuseVersion,
  traceOf,
} from "../message.js";
import { answer } from "../methods.js";
import { MOST_UNSENT_BYTES, progressNotes } from "../progress.js";
import { agreedRevision, BATCHING_REVISION, META } from "../revisions.js";
import { ClientRequests } from "./client-requests.js";
import { callForwarder } from "./forward-call.js";
import { lineSplitter } from "./lines.js";
import type { FromClient } from "./wire.js";

const LONGEST_LINE = 4 * 1024 * 1024;
const LONGEST_LABEL = 200;
/** A handler whose question differs on each run would otherwise ask without end. */
const MOST_QUESTIONS = 32;
const ELICITING_REVISION: Revision = "2025-06-18";

export interface FrontEndOptions {
  readonly site: Site;
  readonly token: string | undefined;
  readonly input: Readable;
  readonly output: Writable;
}

/** Speaks MCP on two streams until the input ends and its calls are answered, or the output closes. */
export async function serveFrontEnd(
  catalogue: Catalogue,
  { site, token, input, output }: FrontEndOptions,
): Promise<void> {
  const revisions = catalogue.pipe?.protocols ?? [];
  const forwarder = callForwarder(catalogue, site);
  const running = new Map<unknown, AbortController>();
  let label: string | undefined;
  let agreed: Revision | undefined;
  let capabilities: unknown;
  const requests = new ClientRequests((message) => void write(output, JSON.stringify({ jsonrpc: "2.0", ...message })));

  /** For a client with a handshake, the front end puts each question itself, and sends the request again. */
  const converse = async <Reply extends object | undefined>(
    message: Message,
    cancelled: AbortSignal,
    send: (from: FromClient, onProgress: Line["onProgress"]) => Promise<Reply>,
  ): Promise<Reply> => {
    const onProgress = progressNotes(message, (json) => {
      if (!cancelled.aborted && output.writableLength < MOST_UNSENT_BYTES) void write(output, json);
    });
    const round = (dialogue: Dialogue) =>
      send({ token, label, dialogue, wantsProgress: onProgress && true }, onProgress);
    if (message.era === "stateless") return round(dialogueOf(message.meta[META.capabilities], message.params));
    let reply = await round(dialogueOf(capabilities));
    for (let asked = 0; isInputRequired(reply); asked++) {
      if (asked === MOST_QUESTIONS)
        throw new ToolError("unavailable", `The call asked more than ${MOST_QUESTIONS} questions.`);
      reply = await round(dialogueOf(capabilities, await requests.fulfil(reply, cancelled)));
    }
    return reply;
  };

  const answerOne = async (sent: unknown): Promise<Reply | undefined> => {
    const message = readMessage(sent);
    if ("error" in message) return message;
    const { method, params, era } = message;
    if (!isRequest(message)) {
      if (method === "notifications/cancelled") running.get(params.requestId)?.abort();
      if (method === "") requests.receive(sent as Values);
      return undefined;
    }
    const refusal =
      refuseEra(message, revisions, CODES.methodNotFound) ??
      refuseEnvelope(message) ??
      refuseVersion(message, revisions);
    if (refusal) return refusal;
    if (method === "initialize") {
      agreed = agreedRevision(revisions, params.protocolVersion);
      capabilities = agreed >= ELICITING_REVISION ? params.capabilities : undefined;
    }
    label = labelIn(message) ?? label;
    const controller = new AbortController();
    const { signal } = controller;
    running.set(message.id, controller);
    const reply = await answer(message, {
      catalogue,
      revisions,
      revision: (era === "handshake" && agreed) || String(revisions.at(-1)),
      listTools: () => catalogue.tools,
      callTool: (tool, args) =>
        converse(message, signal, (from, onProgress) =>
          forwarder.forward({ tool, args, trace: traceOf(message.params), ...from }, signal, onProgress),
        ),
      askHost: (method, params) =>
        converse(message, signal, (from, onProgress) => forwarder.ask({ method, params, ...from }, signal, onProgress)),
    });
    running.delete(message.id);
    return signal.aborted ? undefined : reply;
  };

  const answerLine = async (bytes: Buffer): Promise<Reply | Reply[] | undefined> => {
    const parsed = parseMessage(bytes);
    if ("error" in parsed) return bytes.toString().trim() === "" ? undefined : parsed;
    if (!Array.isArray(parsed.message)) return answerOne(parsed.message);
    const refusal = refuseBatch(parsed.message, agreed === BATCHING_REVISION);
    if (refusal) return refusal;
    const replies = (await Promise.all(parsed.message.map(answerOne))).filter((reply) => reply !== undefined);
    return replies.length > 0 ? replies : undefined;
  };

  const unanswered = new Set<Promise<unknown>>();
  const reply = (answered: Promise<Reply | Reply[] | undefined>): void => {
    const written = answered
      .then((message) => message && write(output, replyText(message)))
      .finally(() => unanswered.delete(written));
    unanswered.add(written);
  };
  const lines = lineSplitter(LONGEST_LINE, {
    line: (bytes) => reply(answerLine(bytes)),
    overflow: () =>
      reply(Promise.resolve(errorReply(undefined, CODES.invalidRequest, "A message may have at most 4 MiB."))),
  });

  await new Promise<unknown>((done) => {
    const finish = (): void => {
      lines.end();
      requests.close();
      Promise.all(unanswered).then(done);
    };
    input.on("data", lines.push).on("end", finish).on("error", finish);
    output.on("error", done).on("close", done);
  });
  input.destroy();
  await forwarder.close();
}

/** U+2028 and U+2029 are escaped for the clients that would split a line at them. */
function write(output: Writable, json: string): Promise<unknown> {
  const line = json.replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);
  return new Promise((resolve) => output.write(`${line}\n`, resolve));
}

function labelIn({ method, params, meta }: Message): string | undefined {
  const info = method === "initialize" ? params.clientInfo : meta[META.client];
  return isValues(info) && typeof info.name === "string" ? info.name.slice(0, LONGEST_LABEL) : undefined;
}
