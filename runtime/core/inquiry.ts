import { createHash, timingSafeEqual } from "node:crypto";
import { ToolError } from "../base/tool-error.js";
import { scrubValue } from "../guards/scrubber.js";
import type { Schema, Values } from "../schema/schema.js";
import { isValues, own, pick } from "../schema/schema.js";
import { askingOf } from "./confirmation.js";
import type { Ports } from "./ports.js";
import { BadState, CannotAsk, Question } from "./question.js";
import type { Call, Inquiry } from "./request.js";
import { signCall } from "./sign-call.js";

// Nothing waits for a user's answer. A call that asks ends, and runs again from its start when the client sends it
// with the answer. What it has been told so far travels with the client, signed.

const LASTS_MS = 10 * 60_000;
/** Tells this state from that of a confirmation. */
export const INQUIRY_PREFIX = "ask.";

/** One question of a handler's. */
export interface Asked {
  readonly key: string;
  /** The handler chose the key, so a client may know the question without having been asked. */
  readonly isNamed: boolean;
  readonly text: string;
  readonly schema: Schema;
}

/** Stops a call until its question is answered. The pipeline undoes the call, and makes a `Question` of this. */
export class Unanswered extends ToolError {
  constructor(
    readonly asked: Asked,
    readonly answered: Readonly<Values>,
  ) {
    super("approval_pending", "The client was asked to put a question to its user.");
  }
}

/** An answer counts only for the very words and form that the user saw. */
function digestOf({ key, text, schema }: Asked): string {
  return createHash("sha256")
    .update(JSON.stringify([key, text, schema]))
    .digest("base64url")
    .slice(0, 22);
}

/** Gives a function that finds the client's response to each question in turn, or stops the call to get one. */
export function responder({ dialogue, inquiry, cancellation }: Call): (asked: Asked) => Values {
  const answered: Values = {};
  return (asked) => {
    const digest = digestOf(asked);
    const isAwaited = inquiry ? inquiry.open === digest : asked.isNamed;
    const response = own(inquiry?.answered, digest) ?? (isAwaited ? own(dialogue?.responses, asked.key) : undefined);
    if (isValues(response) && ["accept", "decline", "cancel"].includes(response.action as string)) {
      const sent = response.action === "accept" && isValues(response.content) ? response.content : {};
      const kept = { action: response.action, content: pick(sent, Object.keys(asked.schema.properties ?? {})) };
      answered[digest] = kept;
      return kept;
    }
    if (!dialogue?.canAsk) throw new CannotAsk();
    const unanswered = new Unanswered(asked, { ...answered });
    // A handler that catches this must not be able to go on and commit.
    cancellation.cancel(unanswered);
    throw unanswered;
  };
}

/** For a call whose work has been undone, since carrying an agreement over takes the store's writer. */
export async function questionFor({ asked, answered }: Unanswered, call: Call, ports: Ports): Promise<Question> {
  const agreement = call.operation.confirm && (await ports.approvals.askClient(askingOf(call)));
  const expiresAt = ports.signing.now().getTime() + LASTS_MS;
  const inquiry: Inquiry = { answered, open: digestOf(asked), expiresAt, agreement };
  const body = Buffer.from(JSON.stringify(inquiry)).toString("base64url");
  const schema = ports.scrub ? (scrubValue(asked.schema, ports.scrub) as Schema) : asked.schema;
  return new Question(asked.text, signed(body, call, ports), { key: asked.key, schema });
}

/** What a state holds, if this server gave it to this caller for these arguments, and not long ago. */
export function readInquiry(state: string, call: Call, ports: Ports): Inquiry {
  const body = state.split(".")[1] ?? "";
  const [sent, wanted] = [Buffer.from(state), Buffer.from(signed(body, call, ports))];
  if (sent.length !== wanted.length || !timingSafeEqual(sent, wanted)) throw new BadState();
  const inquiry: Inquiry = JSON.parse(Buffer.from(body, "base64url").toString());
  if (inquiry.expiresAt <= ports.signing.now().getTime()) throw new BadState();
  return inquiry;
}

function signed(body: string, { caller, operation, input }: Call, { signing }: Ports): string {
  const signature = signCall(signing.key(), "inquiry", { caller, tool: operation.name, input }, body);
  return `${INQUIRY_PREFIX}${body}.${signature.toString("base64url")}`;
}
