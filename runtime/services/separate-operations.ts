import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import { limitOf } from "../guards/time-limit.js";
import type { Call } from "../pipeline/call.js";
import { assertFits } from "../store/fit.js";
import { Work } from "../store/work.js";
import { recordOperations } from "../verbs/record-operations.js";

/** What one cell lets an external tool do. Each operation commits by itself, so no writer waits for a service. */
export function separateOperations(call: Call, record: RecordDefinition, verb: Verb): object {
  const alone = async (name: string, args: unknown[]): Promise<unknown> => {
    const work = new Work(call.host.store, limitOf(call.tool));
    // A hook that hangs must not keep the writer past the call's time limit.
    const abandon = (): void => void work.abandon().catch(() => undefined);
    call.limit.signal.addEventListener("abort", abandon);
    try {
      const result = await Reflect.get(recordOperations({ ...call, work }, record, verb), name)(...args);
      call.limit.signal.removeEventListener("abort", abandon);
      call.limit.signal.throwIfAborted();
      await work.commit(async (transaction) => transaction && assertFits(call.host, transaction));
      return result;
    } catch (error) {
      call.limit.signal.removeEventListener("abort", abandon);
      await work.abandon();
      throw error;
    }
  };
  // The call's own work holds no transaction. It keeps the operations in order, and refuses them once the call ends.
  const names = Object.keys(recordOperations(call, record, verb));
  return Object.fromEntries(
    names.map((name) => [name, (...args: unknown[]) => call.work.read(() => alone(name, args))]),
  );
}
