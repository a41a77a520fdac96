import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import type { Confirm } from "../../runtime/definition/tool.js";
import { either, keys, oneOf, PROSE, text } from "./building-blocks.js";

const QUESTION = "The question, in which {name} stands for an argument.";

export const ConfirmSpec = either(
  "Holds each call until a person agrees: true, the question to ask, or { by: console }.",
  either("", Type.Boolean(), text(QUESTION, PROSE)),
  keys(
    "Who is asked, and what.",
    {
      by: oneOf("Asks in the console only, since whoever holds a token can answer for the client.", ["console"]),
      message: text(QUESTION, PROSE),
    },
    ["by"],
  ),
);

export function confirmModel(written: Static<typeof ConfirmSpec> | undefined): Confirm | undefined {
  if (!written) return undefined;
  if (written === true) return {};
  return typeof written === "string" ? { message: written } : { ...written };
}
