import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Question } from "../core/question.js";
import type { Dialogue } from "../core/request.js";
import { isValues, own, type Values } from "../schema/schema.js";

const KEY = "confirm";

/** A client that names no mode has forms. */
function takesForms(capabilities: unknown): boolean {
  const modes = isValues(capabilities) ? capabilities.elicitation : undefined;
  return isValues(modes) && (isValues(modes.form) || modes.url === undefined);
}

/** What a call's client can be asked, and its answer if the call is the retry of one that asked. */
export function dialogueOf(capabilities: unknown, { requestState, inputResponses }: Values = {}): Dialogue {
  const state = typeof requestState === "string" ? requestState : undefined;
  const responses = isValues(inputResponses) ? inputResponses : undefined;
  const response = own(responses, KEY);
  const answer = state !== undefined && isValues(response) && { state, isAgreed: response.action === "accept" };
  return { canAsk: takesForms(capabilities), answer: answer || undefined, state, responses };
}

/** A confirmation's form has no fields: to accept it is to agree. */
export function inputRequired({ text, state, form }: Question): InputRequiredResult {
  const params = { message: text, requestedSchema: form?.schema ?? { type: "object", properties: {} } };
  return {
    resultType: "input_required",
    inputRequests: { [form?.key ?? KEY]: { method: "elicitation/create", params: params as never } },
    requestState: state,
  };
}

export function isInputRequired(result: object | undefined): result is InputRequiredResult {
  return result !== undefined && "resultType" in result && result.resultType === "input_required";
}
