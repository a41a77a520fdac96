import type { Values } from "../../schema/schema.js";
import { isValues } from "../../schema/schema.js";
import { parseMessage } from "../json-rpc.js";
import type { Numbered, Request } from "./wire.js";

const isText = (value: unknown): boolean => typeof value === "string";
const isTextOrUnset = (value: unknown): boolean => value === undefined || isText(value);

/** Any program of this user can connect, so a line is checked before it is believed. */
export function readRequest(line: Buffer): Numbered<Request> | undefined {
  const parsed = parseMessage(line);
  if ("error" in parsed || !isValues(parsed.message)) return undefined;
  const { id, call, ask, command, cancel } = parsed.message;
  if (typeof id !== "number") return undefined;
  if (cancel === true) return { id, cancel };
  if (isCall(call)) return { id, call } as Numbered<Request>;
  if (isValues(ask) && isText(ask.method) && isValues(ask.params) && isFromClient(ask))
    return { id, ask } as unknown as Numbered<Request>;
  return isCommand(command) ? ({ id, command } as Numbered<Request>) : undefined;
}

function isCall(call: unknown): boolean {
  return isValues(call) && isText(call.tool) && isValues(call.args) && isFromClient(call);
}

function isFromClient({ token, label, dialogue }: Values): boolean {
  const { answer, state, responses = {} } = isValues(dialogue) ? dialogue : ({} as Values);
  const hasAnswer = answer === undefined || (isValues(answer) && isText(answer.state));
  return [token, label, state].every(isTextOrUnset) && hasAnswer && isValues(responses);
}

function isCommand(command: unknown): boolean {
  if (!isValues(command) || !isText(command.usage) || !isValues(command.invocation)) return false;
  if (!isTextOrUnset(command.password)) return false;
  const { args, options, flags, cwd, password } = command.invocation;
  const hasOptions = isValues(options) && Object.values(options).every(isText) && isValues(flags);
  return Array.isArray(args) && args.every(isText) && hasOptions && isText(cwd) && isTextOrUnset(password);
}
