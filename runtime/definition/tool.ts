import type { Call } from "../pipeline/call.js";
import type { Schema, Values } from "../schema/schema.js";
import type { Static, TSchema } from "../schema/typebox.js";
import type { Cell } from "./policy.js";

/** What the functions in `verbs` return. Only the runtime calls it. */
export interface VerbHandler<Input = Values> {
  (input: Input, call: Call): Promise<unknown>;
  /** Whether a secret argument may be the mask, whatever its own rules are. */
  readonly takesMasks?: boolean;
}

export interface Tool {
  readonly name: string;
  /** A call needs every one of these. */
  readonly needs?: readonly Cell[];
  /** For a tool over several records: the cell that each value of its `type` argument needs. */
  readonly needsByType?: Readonly<Record<string, Cell>>;
  readonly input: Schema;
  /** Without one, the handler returns MCP content blocks. */
  readonly output?: Schema;
  /** The argument that names the call's target in the audit log. */
  readonly target?: string;
  /** It calls other services, so it runs outside any transaction and has `context.fetch`. */
  readonly external?: boolean;
  readonly timeoutMs?: number;
  readonly handler: VerbHandler;
}

interface TypedTool<Input extends TSchema, Output extends TSchema> extends Omit<Tool, "input" | "output" | "handler"> {
  readonly input: Input;
  readonly output?: Output;
  readonly handler: VerbHandler<Static<Input>>;
}

export function defineTool<Input extends TSchema, Output extends TSchema>(tool: TypedTool<Input, Output>): Tool {
  // The pipeline validates against `input` before the handler runs, which is what makes this narrowing true.
  return tool as unknown as Tool;
}
