import { ToolError } from "../base/tool-error.js";
import type { Cell } from "../definition/policy.js";
import { fittingClaims } from "../guards/fit-claims.js";
import { secretsIn } from "../guards/mask.js";
import { repairInput } from "../guards/repair-input.js";
import { onlyReads, waysOf } from "../policy/decide.js";
import { whyNotWith } from "../policy/rules.js";
import { own } from "../schema/schema.js";
import { assertValid } from "../schema/validator.js";
import { Stopped } from "./cancellation.js";
import { spendAgreement } from "./confirmation.js";
import { INQUIRY_PREFIX, readInquiry } from "./inquiry.js";
import { obstaclesTo } from "./obstacles.js";
import type { Entry, Ports } from "./ports.js";
import type { Admission, Call } from "./request.js";
import { timingOf } from "./trace.js";

/** One step of a request. It refuses by throwing, and makes no promise unless it has something to wait for. */
type Stage<State> = (state: State, ports: Ports) => unknown;

/** What an external operation's entry says until it is completed, and so what a crash leaves behind. */
const UNFINISHED = "unfinished: The call began, and has not been seen to end.";

/** A request whose admission took longer than this reads the switches again. */
const FRESH_MS = 100;

/** The switches that are off, in a store that is this server's. */
export async function readSwitches({ switches, store }: Ports): Promise<readonly string[]> {
  return (await Promise.all([switches.off(), store.assertFits()]))[0];
}

/** Every request begins here, whoever sends it and over whatever transport. */
export const ADMISSION = {
  checkGate: ({ credentials }) => credentials.checkGate?.(),

  checkLock: (_, { vault }) => vault.assertUnlocked(),

  async identify(admission) {
    admission.caller = await admission.credentials.identify(admission.checkGates);
  },

  fitClaims(admission, { policy: { claims } }) {
    if (claims) admission.caller = { ...admission.caller, claims: fittingClaims(claims, admission.caller.claims) };
  },

  limitRate: ({ caller }, { rates }) => rates.limit(caller.rateKey),

  putOffLock: (_, { vault }) => vault.touch(),
} satisfies Record<string, Stage<Admission>>;

/** A call goes on through these. If one throws, the pipeline undoes the call's writes and audits the refusal. */
export const CALL = {
  // Nothing is kept between calls, so that a change holds from the next one, on every replica.
  async readGrants(call, ports) {
    const { ahead } = call;
    const isFresh = ahead && performance.now() - ahead.began < FRESH_MS;
    call.grants = { cells: call.caller.cells, switchedOff: await (isFresh ? ahead.switchedOff : readSwitches(ports)) };
  },

  // It comes before validation, so that a caller who may not call learns nothing of the arguments.
  authorize({ operation, input, grants }, { policy }) {
    const obstacles = obstaclesTo(policy, operation, input.type, grants);
    if (!obstacles) return;
    const lacks = obstacles.cells.map((cell) => `You lack ${cell}.`);
    const switches = obstacles.switches.map((name) => `The switch ${name} is off.`);
    throw new ToolError("forbidden", [...lacks, ...switches, "Ask the owner to allow it."].join(" "));
  },

  dropIgnored(call, { ignoredArguments }) {
    const isIgnored = (name: string) => ignoredArguments.includes(name) && !own(call.operation.input.properties, name);
    if (!ignoredArguments.some((name) => Object.hasOwn(call.input, name))) return;
    call.input = Object.fromEntries(Object.entries(call.input).filter(([name]) => !isIgnored(name)));
  },

  repairInput(call) {
    call.input = repairInput(call.operation.input, call.input, call.operation.direction);
  },

  validateInput: ({ operation, input }) => assertValid(operation.input, input, operation.direction),

  noteSecrets: ({ operation, input, trace }) => trace.sentSecrets.push(...secretsIn(operation.input, input)),

  // Defaults and repairs have been made, so a rule sees what the handler will.
  checkArguments({ operation, input, caller }, { policy }) {
    const refusal = policy.rules && !operation.isPlain && whyNotWith(policy, caller, operation, input);
    if (refusal) throw new ToolError("forbidden", refusal);
  },

  // A state that is not a confirmation's must be one that this call was given when it asked.
  readAnswers(call, ports) {
    const state = call.dialogue?.state;
    if (state === undefined || (call.operation.confirm && !state.startsWith(INQUIRY_PREFIX))) return;
    call.inquiry = readInquiry(state, call, ports);
  },

  confirm: (call, ports) => call.operation.confirm && spendAgreement(call, ports),

  beginAudit: (call, { audit, sourceWrites }) =>
    (call.operation.external || (sourceWrites.size > 0 && neededBy(call).some((cell) => sourceWrites.has(cell)))) &&
    audit
      .begin(onlyReads(call.operation) ? "reads" : "writes", entryOf(call, "failed", UNFINISHED))
      .then((complete) => {
        call.completeEntry = complete;
        call.stands = call.operation.external;
      }),

  limitTime: ({ operation: { timeoutMs }, cancellation }) =>
    cancellation.cancelAfter(timeoutMs, `The tool did not finish within its time limit of ${timeoutMs} ms.`),

  run: (call) =>
    call.cancellation.race(async () => {
      call.result = await call.operation.run(call.input, call);
      await call.work.settle();
    }),

  present(call) {
    call.result = call.operation.present(call.result, call.caller.role);
  },

  audit: (call, { audit }) =>
    call.completeEntry
      ? commitEach(call).then(() => call.completeEntry?.(entryOf(call, "ok")))
      : audit.commit(call.work, entryOf(call, "ok")),
} satisfies Record<string, Stage<Call>>;

export type Stages = Record<keyof typeof ADMISSION, Stage<Admission>> & Record<keyof typeof CALL, Stage<Call>>;

export const STAGES: Stages = { ...ADMISSION, ...CALL };

/** Databases commit one after another, so a later one may refuse when an earlier one has saved its part. */
async function commitEach(call: Call): Promise<void> {
  await call.work.commit().catch((error) => {
    call.stands ||= call.work.hasSaved;
    throw call.work.hasSaved && error instanceof ToolError ? new Stopped("unavailable", error.message) : error;
  });
  call.stands = true;
}

function entryOf({ caller, operation, trace }: Call, outcome: Entry["outcome"], reason = trace.reason): Entry {
  const { requestId, durationMs } = timingOf(trace);
  return {
    caller: caller.name,
    account: caller.account,
    tool: operation.auditedAs ?? operation.name,
    target: trace.target,
    outcome,
    reason,
    requestId,
    durationMs,
  };
}

const neededBy = ({ operation }: Call): Cell[] => waysOf(operation).flatMap(({ needs }) => needs);
