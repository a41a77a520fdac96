import type { HandlerContext } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { VerbHandler } from "../definition/tool.js";
import type { Call } from "../pipeline/call.js";
import { recordOperations } from "./record-operations.js";

/** Runs a hand-written handler. Its type is checked where the generated tool imports it. */
export function handler<Input, Records>(
  run: (input: Input, context: HandlerContext<Records>) => unknown,
): VerbHandler<Input> {
  return async (input, call) => {
    const { account, role } = call.caller;
    return run(input, { records: neededRecords(call) as Records, caller: { account, role }, signal: call.signal });
  };
}

/** An operation outside the tool's `needs` does not exist, so casting the type away gains nothing. */
function neededRecords(call: Call): Record<string, object> {
  const records = new Map<string, object>();
  for (const cell of call.tool.needs ?? []) {
    const [verb, name] = cell.split(":") as [Verb, string];
    const record = call.host.records.get(name);
    if (record) records.set(name, { ...records.get(name), ...recordOperations(call, record, verb) });
  }
  return Object.fromEntries(records);
}
