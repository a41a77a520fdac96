import { ToolError } from "../base/tool-error.js";
import type { Schema } from "../schema/schema.js";

/** A refusal that the caller's client can put to its user. The call is then sent again, with `state` and the answer. */
export class Question extends ToolError {
  constructor(
    readonly text: string,
    readonly state: string,
    /** Without one, it asks only for agreement. */
    readonly form?: { readonly key: string; readonly schema: Schema },
  ) {
    super(
      "approval_pending",
      form
        ? "The client was asked to put a question to its user."
        : "The client was asked to have its user confirm this call.",
    );
  }
}

/** The client has no way to put a question to its user, or the transport has none to carry it. */
export class CannotAsk extends ToolError {
  constructor() {
    super(
      "unavailable",
      "This call must ask its user a question, and this client cannot be asked. Use one that has elicitation, over stdio or with revision 2026-07-28.",
    );
  }
}

export class BadState extends ToolError {
  constructor() {
    super("invalid_arguments", "That requestState is altered, expired or for another call. Call again without it.");
  }
}
