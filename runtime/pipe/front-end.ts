import type { Readable, Writable } from "node:stream";
import { CLIENT_INFO_META_KEY, type JSONRPCRequest } from "@modelcontextprotocol/server";
import type { Catalogue } from "../definition/catalogue.js";
import type { Site } from "../host/host.js";
import { CODES, errorReply, parseMessage, type Reply } from "../protocol/json-rpc.js";
import { BATCHING_REVISION } from "../protocol/revisions.js";
import { refuseBatch, route } from "../protocol/route.js";
import { sharedServer } from "../protocol/shared-server.js";
import { isValues } from "../schema/schema.js";
import { callForwarder } from "./forward-call.js";
import { lineSplitter } from "./lines.js";

const LONGEST_LINE = 4 * 1024 * 1024;
const LONGEST_LABEL = 200;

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
  const answer = sharedServer(catalogue, revisions);
  const forwarder = callForwarder(catalogue, site);
  const running = new Map<unknown, AbortController>();
  let label: string | undefined;
  let handshake: Promise<Reply> | undefined;

  const answerOne = async (message: unknown): Promise<Reply | undefined> => {
    const routed = route(message, revisions);
    if (routed.kind === "refusal") return routed.reply;
    if (routed.kind === "notice") {
      if (routed.notice.method === "notifications/cancelled") running.get(routed.notice.params?.requestId)?.abort();
      return undefined;
    }
    const { era, request } = routed;
    label = labelIn(request) ?? label;
    const controller = new AbortController();
    running.set(request.id, controller);
    const answered = answer(era, request, {
      listTools: async () => catalogue.tools,
      callTool: (tool, args) => forwarder.forward({ tool, args, token, label }, controller.signal),
    });
    if (request.method === "initialize") handshake = answered;
    const reply = await answered;
    running.delete(request.id);
    return controller.signal.aborted ? undefined : reply;
  };

  const answerLine = async (bytes: Buffer): Promise<Reply | Reply[] | undefined> => {
    const parsed = parseMessage(bytes);
    if ("error" in parsed) return bytes.toString().trim() === "" ? undefined : parsed;
    if (!Array.isArray(parsed.message)) return answerOne(parsed.message);
    const agreed = await handshake;
    const refusal = refuseBatch(
      parsed.message,
      agreed !== undefined && "result" in agreed && agreed.result.protocolVersion === BATCHING_REVISION,
    );
    if (refusal) return refusal;
    const replies = (await Promise.all(parsed.message.map(answerOne))).filter((reply) => reply !== undefined);
    return replies.length > 0 ? replies : undefined;
  };

  const unanswered = new Set<Promise<unknown>>();
  const reply = (answered: Promise<unknown>): void => {
    const written = answered
      .then((message) => message && write(output, message))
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
      Promise.all(unanswered).then(done);
    };
    input.on("data", lines.push).on("end", finish).on("error", finish);
    output.on("error", done).on("close", done);
  });
  input.destroy();
  await forwarder.close();
}

/** U+2028 and U+2029 are escaped for the clients that would split a line at them. */
function write(output: Writable, message: unknown): Promise<unknown> {
  const line = JSON.stringify(message).replace(
    /[\u2028\u2029]/g,
    (separator) => `\\u${separator.charCodeAt(0).toString(16)}`,
  );
  return new Promise((resolve) => output.write(`${line}\n`, resolve));
}

function labelIn({ method, params }: JSONRPCRequest): string | undefined {
  const info = method === "initialize" ? params?.clientInfo : params?._meta?.[CLIENT_INFO_META_KEY];
  return isValues(info) && typeof info.name === "string" ? info.name.slice(0, LONGEST_LABEL) : undefined;
}
