import type { IncomingMessage } from "node:http";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { HostReply, HostRequest } from "../../mcp/host-methods.js";
import { answerInHost, auditedName } from "../../mcp/host-methods.js";
import { isRejected } from "../../mcp/json-rpc.js";
import type { Values } from "../../schema/schema.js";
import { Crash } from "../mismatch.js";
import { shownValue } from "../report/shown-value.js";
import { clientOf } from "../rig/owner.js";
import type { Attempt, Trial } from "../trial.js";

/** A URI is repeated in a header, which has little room. */
const LONGEST_ON_WIRE = 4000;
const CODE =
  /\b(invalid_arguments|forbidden|not_found|conflict|unauthorized|disabled|locked|approval_pending|rate_limited|unavailable|internal): /;

export interface HostAnswer {
  /** `ok`, or a refusal's code. */
  readonly code: string;
  readonly text: string;
  readonly result?: Values;
}

/** Sends a request about resources or prompts as the attempt's caller, at a moment of its own. */
export async function sendToHost(
  trial: Trial,
  attempt: Attempt,
  method: string,
  params: Values = {},
): Promise<HostAnswer> {
  trial.rig.clock.advance(1);
  const reply = await replyTo(trial, attempt, { method, params });
  const result = isRejected(reply) ? undefined : (reply.result as Values);
  const text = isRejected(reply) ? reply.error.message : JSON.stringify(result);
  const code = result ? "ok" : (CODE.exec(text)?.[1] ?? "error");
  trial.story.push(
    `As ${attempt.actor.role} with ${attempt.usable.join(", ") || "no cell"}: ${method} ${shownValue(params)} → ${code}`,
  );
  trial.count(code === "ok");
  if (code === "internal") throw new Crash("a result, or a refusal that the spec allows", text);
  return { code, text, result };
}

async function replyTo(
  { rig }: Trial,
  { channel, actor: { seat }, token }: Attempt,
  request: HostRequest,
): Promise<HostReply> {
  const { host, wires } = rig;
  const json = JSON.stringify(request);
  if (channel.wire && Buffer.byteLength(json) < LONGEST_ON_WIRE) {
    const client = await wires.client({ channel, seat, token });
    return client.request(request as never, ...((channel.wire.sdk === "1.x" ? [ResultSchema] : []) as [])).then(
      (result) => ({ result: result as Values }),
      ({ code, message }) => ({ error: { code, message } }),
    );
  }
  const credentials =
    channel.transport === "http"
      ? host.callers.ofRequest({ headers: { authorization: `Bearer ${token}` } } as IncomingMessage)
      : host.callers.ofClient(clientOf(seat), token, () => false);
  const caller = await host.pipeline.admit(credentials, auditedName(host, request));
  return JSON.parse(JSON.stringify(await answerInHost(host, caller, JSON.parse(json))));
}
