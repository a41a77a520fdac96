export type ErrorCode =
  | "invalid_arguments"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "unauthorized"
  | "disabled"
  | "locked"
  | "approval_pending"
  | "rate_limited"
  | "unavailable"
  | "internal";

/** A failure whose message is meant for the caller. Any other error reaches the caller only as `internal`. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
