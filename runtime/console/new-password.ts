import { ToolError } from "../base/tool-error.js";
import type { Visit } from "../definition/console.js";

/** The password of the view `console/new-password`, which has it typed twice. */
export function newPassword({ password = "", again }: Visit["form"]): string {
  if (password === again) return password;
  throw new ToolError("invalid_arguments", "The two passwords differ. Nothing was changed.");
}
