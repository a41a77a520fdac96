import type { HandlerContext } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Tool, VerbHandler } from "../definition/tool.js";
import { outside, watchedBy } from "../host/stray-errors.js";
import { describeError, type Log } from "../log.js";
import type { Call } from "../pipeline/call.js";
import { withoutSecrets } from "../pipeline/refuse.js";
import { callFetch } from "../services/call-fetch.js";
import { separateOperations } from "../services/separate-operations.js";
import { ToolError } from "../tool-error.js";
import { recordOperations } from "./record-operations.js";

const NO_CLAIMS = Object.freeze({});

/** Runs a hand-written handler. Its type is checked where the generated tool imports it. */
export function handler<Input, Context>(run: (input: Input, context: Context) => unknown): VerbHandler<Input> {
  return async (input, call) => {
    const { tool, limit } = call;
    const stopped = new AbortController();
    const context = contextOf(call, stopped.signal);
    let fail: ((error: ToolError) => void) | undefined;
    const watched = watchedBy((error) => {
      context.log("error", `Nothing caught ${describeError(error)}`);
      fail?.(strayFailure(tool));
    });
    // What listens to the signal is the handler's code too.
    const stop = (reason: unknown): void => void watched(() => stopped.abort(reason));
    limit.signal.addEventListener("abort", () => stop(limit.signal.reason));

    const returned = new AbortController();
    const services = tool.external && {
      fetch: fetchOf(call, AbortSignal.any([limit.signal, returned.signal]), context),
    };
    try {
      return await new Promise((resolve, reject) => {
        fail = (error) => {
          reject(error);
          stop(error);
        };
        watched(() => run(input, { ...context, ...services } as Context)).then(resolve, reject);
      });
    } finally {
      fail = undefined;
      // A response whose body was never read would keep its connection.
      if (services) returned.abort();
    }
  };
}

function strayFailure({ external }: Tool): ToolError {
  const effect = external ? "what it had done stands, so check before you repeat it" : "nothing was changed";
  return new ToolError("internal", `The tool failed, and ${effect}. The server's log has the cause.`);
}

function fetchOf({ host }: Call, ended: AbortSignal, { log }: { readonly log: Log }): typeof fetch {
  const send = callFetch(host.fetch, ended, log);
  return async (...request) => outside(() => send(...request));
}

function contextOf(call: Call, signal: AbortSignal): HandlerContext<object> & { readonly config: object } {
  const { host, tool, trace } = call;
  const { account, role, claims = NO_CLAIMS } = call.caller;
  const log: Log = (level, message) =>
    host.log(level, `${tool.name}: ${withoutSecrets(host, message, [...trace.sentSecrets, ...trace.storedSecrets])}`);
  return {
    records: neededRecords(call),
    caller: { account, role, claims },
    config: host.config.values,
    log,
    signal,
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
    if (record) records.set(name, { ...records.get(name), ...runOutside(operations(call, record, verb)) });
  }
  return Object.fromEntries(records);
}

function runOutside(operations: object): object {
  return Object.fromEntries(
    Object.entries(operations).map(([name, run]) => [name, (...args: unknown[]) => outside(() => run(...args))]),
  );
}
