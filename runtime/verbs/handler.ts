import type { HandlerContext } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { VerbHandler } from "../definition/tool.js";
import type { Log } from "../log.js";
import type { Call } from "../pipeline/call.js";
import { withoutSecrets } from "../pipeline/refuse.js";
import { callFetch } from "../services/call-fetch.js";
import { separateOperations } from "../services/separate-operations.js";
import { recordOperations } from "./record-operations.js";

const NO_CLAIMS = Object.freeze({});

/** Runs a hand-written handler. Its type is checked where the generated tool imports it. */
export function handler<Input, Context>(run: (input: Input, context: Context) => unknown): VerbHandler<Input> {
  return async (input, call) => {
    const context = contextOf(call);
    if (!call.tool.external) return run(input, context as Context);
    const returned = new AbortController();
    const fetch = callFetch(call.host.fetch, AbortSignal.any([call.limit.signal, returned.signal]), context.log);
    try {
      return await run(input, { ...context, fetch } as Context);
    } finally {
      // A response whose body was never read would keep its connection.
      returned.abort();
    }
  };
}

function contextOf(call: Call): HandlerContext<object> & { readonly config: object } {
  const { host, tool, trace, limit } = call;
  const { account, role, claims = NO_CLAIMS } = call.caller;
  const log: Log = (level, message) =>
    host.log(level, `${tool.name}: ${withoutSecrets(host, message, [...trace.sentSecrets, ...trace.storedSecrets])}`);
  return {
    records: neededRecords(call),
    caller: { account, role, claims },
    config: host.config.values,
    log,
    signal: limit.signal,
  };
}

/** An operation outside the tool's `needs` does not exist, so casting the type away gains nothing. */
function neededRecords(call: Call): Record<string, object> {
  const operations: (call: Call, record: RecordDefinition, verb: Verb) => object = call.tool.external
    ? separateOperations
    : recordOperations;
  const records = new Map<string, object>();
  for (const cell of call.tool.needs ?? []) {
    const [verb, name] = cell.split(":") as [Verb, string];
    const record = call.host.records.get(name);
    if (record) records.set(name, { ...records.get(name), ...operations(call, record, verb) });
  }
  return Object.fromEntries(records);
}
