import type { ErrorCode } from "../../base/tool-error.js";
import type { Dialogue, Progress } from "../../core/request.js";
import type { CommandResult, Invocation } from "../../definition/extension.js";
import type { Values } from "../../schema/schema.js";
import type { TraceContext } from "../../telemetry/spans.js";
import type { ToolReply } from "../content.js";
import type { HostReply, HostRequest } from "../host-methods.js";

// What travels over the host's socket, as one JSON object a line. A reply has its request's id.

/** What comes with each request of a client's. */
export interface FromClient {
  readonly token?: string;
  /** The `clientInfo.name` that the client gave. */
  readonly label?: string;
  readonly dialogue?: Dialogue;
  readonly wantsProgress?: boolean;
  readonly trace?: TraceContext;
}

export interface CallRequest extends FromClient {
  readonly tool: string;
  readonly args: Values;
}

export interface CommandRequest {
  readonly usage: string;
  readonly invocation: Omit<Invocation, "signal">;
  /** The vault's password, which shows that the owner is asking. */
  readonly password?: string;
}

export type Request =
  | { readonly call: CallRequest }
  | { readonly ask: HostRequest & FromClient }
  | { readonly command: CommandRequest }
  | { readonly cancel: true };

/** A call's reply has no `result` when there is no such tool. */
export interface Response {
  readonly result?: ToolReply;
  readonly reply?: HostReply;
  /** A line with this is no reply yet. */
  readonly progress?: Progress;
  readonly outcome?: CommandResult;
  readonly error?: { readonly code: ErrorCode; readonly message: string };
}

export type Numbered<Message> = Message & { readonly id: number };

/** Writing a client's 4 MiB line out again can make it longer: `1e9` becomes ten digits. */
export const LONGEST_REQUEST: number = 32 * 1024 * 1024;
