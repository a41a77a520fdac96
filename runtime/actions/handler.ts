import { describeError, type Log } from "../base/log.js";
import { unlessAborted } from "../base/within.js";
import { Stopped } from "../core/cancellation.js";
import { withoutSecrets } from "../core/trace.js";
import type { HandlerContext } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { Access } from "../records/access.js";
import { Work } from "../store/work.js";
import type { ActionCall, OwnAction } from "./action.js";
import { callFetch } from "./call-fetch.js";
import { clientContext } from "./client-context.js";
import { recordOperations } from "./record-operations.js";
import { outside, watchedBy } from "./stray-errors.js";

const NO_CLAIMS = Object.freeze({});

/** Runs a hand-written handler. Its type is checked where the generated tool imports it. */
export function handler<Input, Context>(handle: (input: Input, context: Context) => unknown): OwnAction<Input> {
  const run: OwnAction<Input>["run"] = async (input, access) => {
    const { operation, cancellation, caller, trace } = access.call;
    const { config, scrub } = access.services;
    const log: Log = (level, message) =>
      access.services.log(
        level,
        `${operation.name}: ${withoutSecrets(message, scrub, trace.sentSecrets, trace.storedSecrets)}`,
      );
    const watched = watchedBy((error) => {
      log("error", `Nothing caught ${describeError(error)}`);
      cancellation.cancel(new Stopped("internal", "The tool failed, and the server's log has the cause."));
    });
    // What listens to the signal is the handler's code too.
    const [stopped, returned] = [new AbortController(), new AbortController()];
    cancellation.signal.addEventListener("abort", () => void watched(() => stopped.abort(cancellation.signal.reason)));

    const { account, role, claims = NO_CLAIMS } = caller;
    let hasWritten = false;
    const context = {
      ...clientContext(access, () => hasWritten && operation.external === true),
      records: neededRecords(access, () => {
        hasWritten = true;
      }),
      caller: { account, role, claims },
      config,
      log,
      signal: stopped.signal,
    };
    if (!operation.external) return watched(() => handle(input, context satisfies HandlerContext<object> as Context));
    const send = callFetch(access.services.fetch, AbortSignal.any([cancellation.signal, returned.signal]), log);
    const fetch: typeof send = async (...request) => outside(() => send(...request));
    // A response whose body was never read would keep its connection.
    return watched(() => handle(input, { ...context, fetch } as Context)).finally(() => returned.abort());
  };
  return { verb: "handler", run };
}

/** An operation outside the tool's `needs` does not exist, so casting the type away gains nothing. */
function neededRecords(access: ActionCall, onWrite: () => void): Record<string, object> {
  const { needs = [], external } = access.call.operation;
  const records = new Map<string, object>();
  for (const cell of needs) {
    const [verb, name] = cell.split(":") as [Verb, string];
    const record = access.recordStore.named.get(name);
    if (!record) continue;
    const operations = Object.entries(recordOperations(record, verb)).map(([word, operate]) => {
      const bound = (...args: never[]): Promise<unknown> => {
        if (verb !== "read") onWrite();
        const step = (own: Access) => operate(own, ...args);
        // The call's own work then holds no transaction. It keeps the steps in order, and refuses them once it ends.
        const result = outside(() => (external ? access.work.read(() => alone(access, step)) : step(access)));
        // A handler that forgets an `await` must not end the process with an unhandled rejection.
        result.catch(() => undefined);
        return result;
      };
      return [word, bound];
    });
    records.set(name, { ...records.get(name), ...Object.fromEntries(operations) });
  }
  return Object.fromEntries(records);
}

/** Each step of an external tool commits by itself, so that no writer waits for a service. */
async function alone(access: ActionCall, step: (access: Access) => Promise<unknown>): Promise<unknown> {
  const { signal } = access.call.cancellation;
  const work = new Work(access.recordStore, access.call.operation);
  try {
    // A hook that hangs must not keep the writer past the call's time limit.
    const result = await unlessAborted(signal, () => step({ ...access, work }));
    await work.commit();
    return result;
  } catch (error) {
    await work.abandon();
    throw error;
  }
}
