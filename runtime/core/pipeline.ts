import { validate as isUuid } from "uuid";
import { describeError } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import type { Grants } from "../policy/decide.js";
import { own, type Values } from "../schema/schema.js";
import type { Caller, Sender } from "./caller.js";
import { Cancellation, Stopped } from "./cancellation.js";
import { questionFor, Unanswered } from "./inquiry.js";
import type { CompleteEntry, Entry, Ports } from "./ports.js";
import { Question } from "./question.js";
import type { Admission, Ahead, Call, Credentials, Line, Operation, Outcome } from "./request.js";
import { ADMISSION, CALL, readSwitches, type Stages } from "./stages.js";
import { newTrace, type Trace, timingOf, withoutSecrets } from "./trace.js";

const NO_GRANTS: Grants = { cells: new Set(), switchedOff: [] };
const UNDONE = "Nothing was changed.";
const STANDS = "What the tool had done stands, so check before you repeat it.";

/** Takes requests through the stages. Whatever goes wrong on the way is audited, and is the outcome. */
export class Pipeline {
  readonly #ports: Ports;
  readonly #stages: Stages;
  readonly #admission: Stages[keyof typeof ADMISSION][];
  readonly #call: Stages[keyof typeof CALL][];

  constructor(ports: Ports, stages: Stages) {
    this.#ports = ports;
    this.#stages = stages;
    this.#admission = Object.keys(ADMISSION).map((name) => stages[name as keyof typeof ADMISSION]);
    this.#call = Object.keys(CALL).map((name) => stages[name as keyof typeof CALL]);
  }

  /** A refusal is audited under `tool`, the one that the request says it wants. */
  async admit(credentials: Credentials, tool: string): Promise<Outcome<Caller>> {
    const checkGates = (): void => {
      for (const gate of [this.#stages.checkGate, this.#stages.checkLock]) gate(admission, this.#ports);
    };
    const admission = { credentials, checkGates } as Admission;
    try {
      for (const stage of this.#admission) {
        const waiting = stage(admission, this.#ports);
        if (waiting instanceof Promise) await waiting;
      }
      return admission.caller;
    } catch (error) {
      const trace = newTrace("", credentials.secrets?.());
      return this.#refuse(error, admission.caller ?? credentials.sender, tool, trace, "admissions");
    }
  }

  /** For a request that is about to be admitted and to make one call, which then costs a round trip less. */
  readAhead(): Ahead {
    const switchedOff = readSwitches(this.#ports);
    switchedOff.catch(() => {});
    return { began: performance.now(), switchedOff };
  }

  async call<Result>(
    caller: Caller,
    operation: Operation<Result>,
    input: Values,
    { cancellation = new Cancellation(), dialogue, onProgress, ahead }: Line = {},
  ): Promise<Outcome<Result>> {
    const [work, trace] = [this.#ports.store.begin(operation), newTrace(namedTarget(operation, input))];
    const call: Call = {
      operation,
      caller,
      cancellation,
      dialogue,
      onProgress,
      ahead,
      work,
      trace,
      grants: NO_GRANTS,
      input,
    };
    try {
      for (const stage of this.#call) {
        const waiting = stage(call, this.#ports);
        if (waiting instanceof Promise) await waiting;
      }
      return call.result as Result;
    } catch (error) {
      const worst = await work
        .abandon()
        .then(() => (error instanceof Unanswered ? questionFor(error, call, this.#ports) : error))
        .catch((worse) => worse);
      const name = operation.auditedAs ?? operation.name;
      return this.#refuse(worst, caller, name, trace, call.completeEntry ?? "refusals", call.stands);
    }
  }

  /** Both halves, for a request that is one call. */
  async request<Result>(
    credentials: Credentials,
    operation: Operation<Result>,
    input: Values,
  ): Promise<Outcome<Result>> {
    const caller = await this.admit(credentials, operation.name);
    return caller instanceof ToolError ? caller : this.call(caller, operation, input);
  }

  /** What the caller may do at this moment, for a list of what is open to them. */
  async grantsOf({ cells }: Caller): Promise<Grants> {
    try {
      return { cells, switchedOff: await this.#ports.switches.off() };
    } catch (error) {
      throw this.#forCaller(error, newTrace(), true);
    }
  }

  async #refuse(
    error: unknown,
    { name, account }: Sender,
    tool: string,
    trace: Trace,
    where: "admissions" | "refusals" | CompleteEntry,
    stands = false,
  ): Promise<ToolError> {
    const { audit, log } = this.#ports;
    const refusal = this.#forCaller(error, trace, !stands);
    const outcome = refusal.code === "internal" || refusal.code === "unavailable" ? "failed" : "refused";
    const reason = `${refusal.code}: ${refusal.message}`;
    const entry: Entry = { caller: name, account, tool, target: trace.target, outcome, reason, ...timingOf(trace) };
    await (typeof where === "string" ? audit.write(where, entry) : where(entry)).catch((unaudited) =>
      log("error", `A refusal could not be audited: ${describeError(unaudited)}`),
    );
    return refusal;
  }

  #forCaller(error: unknown, { sentSecrets, storedSecrets }: Trace, isUndone: boolean): ToolError {
    const { store, log, scrub } = this.#ports;
    const effect = isUndone ? UNDONE : STANDS;
    if (error instanceof Stopped) return new ToolError(error.code, `${error.message} ${effect}`);
    if (error instanceof Question) return new Question(scrub?.(error.text) ?? error.text, error.state, error.form);
    if (error instanceof ToolError) {
      // Stored secrets are not looked for here: whether a sent text came back masked would confirm a guess at one.
      const message = withoutSecrets(error.message, scrub, sentSecrets);
      return message === error.message ? error : new ToolError(error.code, message);
    }
    log("error", withoutSecrets(describeError(error), scrub, sentSecrets, storedSecrets));
    const cause = store.explain(error);
    if (cause) return new ToolError("unavailable", `${cause} ${effect}`);
    const failed = isUndone
      ? "and nothing was changed. Its log has the cause."
      : `and its log has the cause. ${STANDS}`;
    return new ToolError("internal", `The server failed, ${failed}`);
  }
}

/** What the arguments say is aimed at. A record's title replaces it once the row is found. */
function namedTarget({ target }: Operation, args: Values): string {
  if (target === undefined) return typeof args.id === "string" && isUuid(args.id) ? args.id : "";
  const value = own(args, target);
  return typeof value === "object" || value === undefined ? "" : String(value);
}
