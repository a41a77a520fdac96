import { describeError } from "../base/log.js";
import { type ErrorCode, RateLimited, ToolError } from "../base/tool-error.js";
import type { Exchange } from "./exchange.js";

export const STATUS: Readonly<Record<ErrorCode, number>> = {
  invalid_arguments: 422,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  unauthorized: 401,
  disabled: 503,
  locked: 503,
  approval_pending: 403,
  rate_limited: 429,
  unavailable: 503,
  internal: 500,
};

export interface ShownFailure {
  readonly status: number;
  readonly code: ErrorCode;
  readonly message: string;
}

/** What a visitor may be told of an error. Anything unforeseen goes to the log, and only there. */
export function failureOf({ parts, response }: Exchange, error: unknown): ShownFailure {
  if (error instanceof RateLimited) response.set("Retry-After", String(error.retryAfterSeconds));
  if (error instanceof ToolError) return { status: STATUS[error.code], code: error.code, message: error.message };

  // Express refused the request. Its own words would quote the body, which may hold a password.
  const { status = 500 } = Object(error) as { status?: number };
  if (status >= 400 && status < 500) {
    const message = status === 413 ? "The request is too large." : "The request could not be read.";
    return { status, code: "invalid_arguments", message };
  }
  parts.log("error", describeError(error));
  const cause = parts.store.dialect.explain(error);
  if (cause) return { status: 503, code: "unavailable", message: cause };
  return { status: 500, code: "internal", message: "The server failed. Its log has the cause." };
}
