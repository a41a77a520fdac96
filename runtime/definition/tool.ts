import type { Static, TSchema } from "typebox/type";
import type { Schema, Values } from "../schema/schema.js";
import type { Needs } from "./policy.js";
import type { RequestDefinition } from "./service.js";
import type { Query } from "./source.js";

/** What the functions in `verbs` return. Only the runtime runs it, and what it is given is the runtime's business. */
export interface Action<Input = Values> {
  readonly verb: string;
  /** Whether a secret argument may be the mask, whatever its own rules are. */
  readonly takesMasks?: boolean;
  readonly query?: Query;
  readonly request?: RequestDefinition;
  readonly run: (input: Input, call: never) => Promise<unknown>;
}

/** Holds a call until a person agrees. */
export interface Confirm {
  /** The question, in which `{name}` stands for an argument. */
  readonly message?: string;
  /** The protocol's question is not used, since whoever holds the token can answer it. */
  readonly by?: "console";
}

export interface Tool extends Needs {
  readonly name: string;
  readonly input: Schema;
  /** Without one, the handler returns MCP content blocks. */
  readonly output?: Schema;
  /** The argument that names the call's target in the audit log. */
  readonly target?: string;
  /** It calls other services, so it runs outside any transaction and has `context.fetch`. */
  readonly external?: boolean;
  readonly timeoutMs?: number;
  readonly confirm?: Confirm;
  /** The argument whose items each stand for a call of their own, as far as rules and fields go. */
  readonly eachOf?: string;
  readonly handler: Action;
}

interface TypedTool<Input extends TSchema, Output extends TSchema> extends Omit<Tool, "input" | "output" | "handler"> {
  readonly input: Input;
  readonly output?: Output;
  readonly handler: Action<Static<Input>>;
}

export function defineTool<Input extends TSchema, Output extends TSchema>(tool: TypedTool<Input, Output>): Tool {
  // The pipeline validates against `input` before the handler runs, which is what makes this narrowing true.
  return tool as unknown as Tool;
}
