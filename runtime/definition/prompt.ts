import type { Static, TSchema } from "typebox/type";
import type { Schema } from "../schema/schema.js";
import type { ContentBlock } from "./handler.js";
import type { Cell } from "./policy.js";
import type { Action } from "./tool.js";

/** One message of a prompt. A `resource` is a URI of this server, which is then read as the caller. */
export type PromptMessage = { readonly role?: "user" | "assistant" } & (
  | { readonly text: string }
  | { readonly resource: string }
  | { readonly content: ContentBlock }
);

/** Messages that a user picks in their client. It has either `messages` or `handler`. */
export interface Prompt {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly needs: readonly Cell[];
  readonly input: Schema;
  readonly timeoutMs?: number;
  /** In a `text` or a `resource`, `{name}` stands for an argument. */
  readonly messages?: readonly PromptMessage[];
  readonly handler?: Action;
}

interface TypedPrompt<Input extends TSchema> extends Omit<Prompt, "input" | "handler"> {
  readonly input: Input;
  readonly handler?: Action<Static<Input>>;
}

export function definePrompt<Input extends TSchema>(prompt: TypedPrompt<Input>): Prompt {
  // The pipeline validates against `input` before the handler runs, which is what makes this narrowing true.
  return prompt as unknown as Prompt;
}
