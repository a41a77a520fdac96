import { ToolError } from "../base/tool-error.js";
import { mask } from "../guards/mask.js";
import { isValues, own, type Values } from "../schema/schema.js";
import { shorten } from "../text/code-points.js";
import { printable } from "../text/printable.js";
import type { Asking, Ports } from "./ports.js";
import { BadState, Question } from "./question.js";
import type { Call } from "./request.js";

const LONGEST_VALUE = 500;

export function askingOf(call: Call): Asking {
  const { operation, caller, input } = call;
  const shown = mask(operation.input, input);
  return { caller, tool: operation.name, input, shown, text: questionOf(call, shown) };
}

/** Uses up a person's agreement to just this call. Without one it throws, having asked for one if nobody declined. */
export async function spendAgreement(call: Call, { approvals }: Ports): Promise<void> {
  const { operation, dialogue, inquiry } = call;
  const asking = askingOf(call);
  if (inquiry) {
    if (!(await approvals.spendQuestion(asking, inquiry.agreement ?? ""))) throw new BadState();
    call.trace.reason = "Confirmed before its question.";
    return;
  }
  // Whoever holds the token can answer for the client.
  const client = operation.confirm?.by === "console" ? undefined : dialogue;

  if (client?.answer) {
    if (!(await approvals.spendQuestion(asking, client.answer.state))) {
      throw new ToolError(
        "forbidden",
        "That confirmation is for another call, used or expired. Call again without it.",
      );
    }
    if (!client.answer.isAgreed) throw new ToolError("forbidden", "The user did not confirm this call.");
    call.trace.reason = "Confirmed in the client.";
    return;
  }
  const decision = await approvals.spendDecision(asking);
  if (decision === "denied") throw new ToolError("forbidden", "This call was not confirmed. Do not repeat it.");
  if (decision === "allowed") call.trace.reason = "Confirmed in the console.";
  else if (client?.canAsk) throw new Question(asking.text, await approvals.askClient(asking));
  else throw new ToolError("approval_pending", await approvals.askInConsole(asking));
}

function questionOf({ operation: { name, confirm } }: Call, shown: Values): string {
  if (confirm?.message === undefined) {
    const lines = Object.entries(shown).map(([argument, value]) => `${argument}: ${inWords(value)}`);
    return [`Run ${name}?`, ...lines].join("\n");
  }
  return confirm.message.replace(/\{([\w.]+)\}/g, (_, path: string) =>
    inWords(path.split(".").reduce<unknown>((value, step) => (isValues(value) ? own(value, step) : undefined), shown)),
  );
}

/** On one line, so that an argument cannot pass for more of the question. */
function inWords(value: unknown): string {
  if (value === undefined) return "–";
  return shorten(printable(typeof value === "string" ? value : JSON.stringify(value)), LONGEST_VALUE);
}
