import { FieldError, ToolError } from "../base/tool-error.js";
import type { Visit } from "../definition/console.js";
import { whyWeak } from "../vault/password.js";

/** A form's `password`, which is being chosen. */
export function chosenPassword({ password = "" }: Visit["form"]): string {
  const weakness = whyWeak(password);
  if (weakness) throw new FieldError("password", weakness);
  return password;
}

/** The password of the view `console/new-password`, which has it typed twice. */
export function newPassword(form: Visit["form"]): string {
  const password = chosenPassword(form);
  if (password === form.again) return password;
  throw new FieldError("again", "The two passwords differ. Nothing was changed.");
}

/** Shows a refusal of the current password under its own field. */
export function atCurrentPassword(error: unknown): never {
  throw error instanceof ToolError && error.code === "unauthorized"
    ? new FieldError("current", error.message, error.code)
    : error;
}
