import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Question } from "../core/confirmation.js";
import type { Dialogue } from "../core/request.js";
import { isValues, own, type Values } from "../schema/schema.js";

const KEY = "confirm";

/** A client that names no mode has forms. */
function takesForms(capabilities: unknown): boolean {
  const modes = isValues(capabilities) ? capabilities.elicitation : undefined;
  return isValues(modes) && (isValues(modes.form) || modes.url === undefined);
}

/** What a call's client can be asked, and its answer if the call is the retry of one that asked. */
export function dialogueOf(capabilities: unknown, { requestState: state, inputResponses }: Values = {}): Dialogue {
  const response = isValues(inputResponses) ? own(inputResponses, KEY) : undefined;
  const answer = typeof state === "string" && isValues(response) && { state, isAgreed: response.action === "accept" };
  return { canAsk: takesForms(capabilities), answer: answer || undefined };
}

/** The form has no fields: to accept it is to agree. */
export function inputRequired({ text, state }: Question): InputRequiredResult {
  const params = { message: text, requestedSchema: { type: "object", properties: {} } } as const;
  return {
    resultType: "input_required",
    inputRequests: { [KEY]: { method: "elicitation/create", params } },
    requestState: state,
  };
}

export function isInputRequired(result: Values | undefined): result is InputRequiredResult {
  return result?.resultType === "input_required";
}
