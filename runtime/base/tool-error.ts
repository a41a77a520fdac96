export const ERROR_CODES = [
  ...["invalid_arguments", "forbidden", "not_found", "conflict", "unauthorized", "disabled", "locked"],
  ...["approval_pending", "rate_limited", "unavailable", "internal"],
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** A failure whose message is meant for the caller. Any other error reaches the caller only as `internal`. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Refuses a form of the console, with the message shown at the control whose `name` is `field`. */
export class FieldError extends ToolError {
  readonly field: string;

  constructor(field: string, message: string, code: ErrorCode = "invalid_arguments") {
    super(code, message);
    this.field = field;
  }
}

export function invalidArguments(mistakes: readonly string[]): ToolError {
  return new ToolError("invalid_arguments", `${mistakes.join("; ")}.`);
}

export class RateLimited extends ToolError {
  readonly retryAfterSeconds: number;

  constructor(what: string, waitMs: number) {
    const seconds = Math.max(1, Math.ceil(waitMs / 1000));
    const wait = seconds > 120 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`;
    super("rate_limited", `Too many ${what}. Try again in ${wait}.`);
    this.retryAfterSeconds = seconds;
  }
}

export function interrupted(): ToolError {
  return new ToolError("unavailable", "Interrupted. Whatever the command had not yet saved is left as it was.");
}

export function lacksClaim(name: string): ToolError {
  return new ToolError("forbidden", `This tool needs the claim ${name}, which you lack. Ask the owner to set it.`);
}
