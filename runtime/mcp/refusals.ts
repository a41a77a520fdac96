import type { ErrorCode, ToolError } from "../base/tool-error.js";
import { CannotAsk } from "../core/question.js";
import { isValues } from "../schema/schema.js";
import type { Rejected } from "./json-rpc.js";
import { CODES } from "./json-rpc.js";

const CODE_OF: Partial<Record<ErrorCode, number>> = {
  invalid_arguments: CODES.invalidParams,
  not_found: CODES.invalidParams,
  internal: CODES.internal,
  unavailable: CODES.internal,
};

/** A refusal as an error of the protocol's, for a result that has no way to tell of one. */
export function errorOf(refusal: Pick<ToolError, "code" | "message">, data?: unknown): Rejected {
  const message = `${refusal.code}: ${refusal.message}`;
  if (refusal instanceof CannotAsk) {
    const requiredCapabilities = { elicitation: { form: {} } };
    return { error: { code: CODES.missingCapability, message, data: { requiredCapabilities } } };
  }
  return { error: { code: CODE_OF[refusal.code] ?? CODES.refused, message, data } };
}

/** The same error under the code that the revisions before 2026-07-28 have for it. */
export function inHandshakeEra({ error }: Rejected): Rejected {
  if (error.code === CODES.missingCapability) return { error: { code: CODES.internal, message: error.message } };
  const isUnknownUri = error.code === CODES.invalidParams && isValues(error.data) && "uri" in error.data;
  return { error: isUnknownUri ? { ...error, code: CODES.resourceNotFound } : error };
}
