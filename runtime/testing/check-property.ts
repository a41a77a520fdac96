import { createHash } from "node:crypto";
import fc from "fast-check";
import { Crash } from "./mismatch.js";
import type { Property, Scenario } from "./property.js";
import { describeFailure, describeVacuity } from "./report/failure.js";
import { type Channel, inProcess, nameOf, overWires } from "./rig/channels.js";
import type { Rig } from "./rig/rig.js";
import { type Tally, Trial } from "./trial.js";

/** A trial over a wire costs as much as several in process. */
const WIRE_SHARE = 0.05;
const SHRINK_MS = 5000;
const MOST_FAILURES = 3;

export interface CheckOptions {
  readonly seed: number;
  readonly runs: number;
  /** Leaves the wires out. */
  readonly isInProcess?: boolean;
  /** Only the failures that this picks count. The first of them ends the check, and is not shrunk. */
  isSought?(error: unknown, trial: Trial): boolean;
}

export interface Verdict {
  readonly property: string;
  readonly status: "passed" | "failed" | "vacuous" | "skipped";
  /** Why it was skipped. */
  readonly reason?: string;
  readonly allowed: number;
  readonly refused: number;
  readonly failures: readonly string[];
  readonly isCrash: boolean;
  readonly ms: number;
}

interface Batch {
  readonly scenario: Scenario;
  readonly channel: Channel;
  readonly trials: number;
}

interface FailedTrial {
  readonly trial: Trial;
  readonly error: unknown;
}

export async function checkProperty(rig: Rig, property: Property, options: CheckOptions): Promise<Verdict> {
  const started = performance.now();
  const tally: Tally = { allowed: 0, refused: 0, seen: new Set() };
  const scenarios = property.scenarios(rig.tested);
  const batches = batchesOf(rig, scenarios, options);
  const failures = new Map<Scenario, FailedTrial>();

  const run = async (round: number): Promise<void> => {
    for (const batch of batches) {
      if (failures.size >= (options.isSought ? 1 : MOST_FAILURES)) return;
      if (failures.has(batch.scenario)) continue;
      const label = [options.seed, property.name, scenarios.indexOf(batch.scenario), nameOf(batch.channel), round];
      const seed = createHash("sha256").update(label.join()).digest().readInt32BE();
      const failure = await checkBatch(rig, batch, tally, { ...options, seed });
      if (failure) failures.set(batch.scenario, failure);
    }
  };
  const needed = batches.length > 0 ? property.mustSee(rig.tested) : [];
  const hoped = property.hopesToSee?.(rig.tested);
  const wanted = batches.length > 0 ? needed.concat(hoped ?? []) : [];
  const unseen = (all: readonly string[]): string[] => all.filter((what) => !tally.seen.has(what));
  // A short run may miss something by chance, which is no fault of the server's.
  let round = 0;
  do await run(round);
  while (failures.size === 0 && unseen(wanted).length > 0 && ++round * options.runs < 100);

  const texts = [...failures.values()].map(({ trial, error }) => describeFailure(property.name, trial, error));
  const skipped = (reason: string) => ({ status: "skipped", failures: [], reason }) as const;
  // The one way to pass is to name what must be met, and to meet all of it.
  const outcome = (): Pick<Verdict, "status" | "failures" | "reason"> => {
    if (texts.length > 0) return { status: "failed", failures: texts };
    if (unseen(needed).length > 0)
      return { status: "vacuous", failures: [describeVacuity(property.name, unseen(needed))] };
    if (wanted.length > 0 && unseen(wanted).length === 0) return { status: "passed", failures: [] };
    if (scenarios.length === 0) return skipped(property.skippedIf ?? "The spec has nothing that it is about.");
    if (batches.length === 0) return skipped("It needs a transport that this run does not use.");
    return skipped(`Nothing went wrong, but it never met ${hoped ?? "what it is about"}.`);
  };
  return {
    property: property.name,
    ...outcome(),
    allowed: tally.allowed,
    refused: tally.refused,
    isCrash: [...failures.values()].some(({ error }) => error instanceof Crash),
    ms: Math.round(performance.now() - started),
  };
}

/** Each scenario runs in process, and the wires take the scenarios in turn until each of both has had one. */
function batchesOf({ tested }: Rig, scenarios: readonly Scenario[], { runs, isInProcess }: CheckOptions): Batch[] {
  const [local, wires] = [inProcess(tested.server.catalogue), isInProcess ? [] : overWires(tested.server.catalogue)];
  const trials = ({ share = 1 }: Scenario, part: number): number => Math.ceil(runs * share * part);
  const suits = ({ only }: Scenario, { transport }: Channel): boolean => (only ?? transport) === transport;

  const inside = scenarios
    .filter((scenario) => !scenario.runs)
    .flatMap((scenario) => {
      const channels = local.filter((channel) => suits(scenario, channel));
      return channels.map((channel) => ({ scenario, channel, trials: trials(scenario, 1 / channels.length) }));
    });
  const crossing = scenarios.filter((scenario) => scenario.runs !== "once");
  const outside = Array.from({ length: wires.length && Math.max(wires.length, crossing.length) }).flatMap((_, turn) => {
    const channel = wires[turn % wires.length] as Channel;
    const suited = crossing.filter((scenario) => suits(scenario, channel));
    const scenario = suited[turn % suited.length];
    return scenario ? { scenario, channel, trials: trials(scenario, WIRE_SHARE) } : [];
  });
  const once = scenarios.filter((scenario) => scenario.runs === "once");
  const channel = (wires[0] ?? local[0]) as Channel;
  return [...inside, ...outside, ...once.map((scenario) => ({ scenario, channel, trials: 1 }))];
}

/** Gives the smallest failing trial that was found. */
async function checkBatch(
  rig: Rig,
  { scenario, channel, trials }: Batch,
  tally: Tally,
  { seed, isSought }: CheckOptions,
): Promise<FailedTrial | undefined> {
  let failure: FailedTrial | undefined;
  let deadline = Number.POSITIVE_INFINITY;
  const holds = async (value: unknown): Promise<boolean> => {
    if (performance.now() > deadline) return true;
    // The calls that shrinking makes are not counted.
    const trial = new Trial(rig, channel, failure ? { ...tally } : tally);
    const started = performance.now();
    try {
      await scenario.check(trial, value);
      return true;
    } catch (error) {
      if (isSought?.(error, trial) === false) return true;
      failure = { trial, error };
      deadline = Math.min(deadline, started + SHRINK_MS);
      return false;
    } finally {
      await trial.reset();
    }
  };
  const endOnFailure = isSought !== undefined || scenario.runs === "once";
  // Bias makes the first runs' values tiny, and a batch may have only a few runs.
  const parameters = { seed, numRuns: trials, endOnFailure, unbiased: trials < 20 };
  const { failed, errorInstance } = await fc.check(fc.asyncProperty(scenario.values, holds), parameters);
  if (failed && !failure) throw errorInstance;
  return failure;
}
