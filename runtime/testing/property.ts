import type { Arbitrary } from "fast-check";
import type { Transport } from "./rig/channels.js";
import type { Tested, TestedTool } from "./tested.js";
import type { Trial } from "./trial.js";

/** One claim about generated values, mostly for one tool. */
export interface Scenario<Value = unknown> {
  readonly values: Arbitrary<Value>;
  /** How many trials it gets, as a multiple of `--runs`. */
  readonly share?: number;
  /** Limits it to one transport. */
  readonly only?: Transport;
  /** It is about the wire itself, or it takes so long that it is run once and visits each channel by itself. */
  readonly runs?: "on wires" | "once";
  /** Throws a `Mismatch` if the claim does not hold. */
  check(trial: Trial, value: Value): Promise<unknown>;
}

export interface Property {
  readonly name: string;
  /** Why it is skipped for a spec that gives it no scenario, as a sentence. */
  readonly skippedIf?: string;
  /** There are none if the spec has nothing that the property is about. */
  scenarios(tested: Tested): Scenario[];
  /** What its trials must have met, or it held only because nothing happened. */
  mustSee(tested: Tested): string[];
  /** What it needs in order to pass, where a sound server may never show it. Without that it is skipped. */
  hopesToSee?(tested: Tested): string | undefined;
}

/** Lets each scenario have its own type of value. */
export function scenario<Value>(typed: Scenario<Value>): Scenario {
  return typed as Scenario;
}

/** One scenario for each tool that `isAbout` picks. */
export function perTool<Value>(
  make: (tested: Tested, tool: TestedTool) => Scenario<Value>,
  isAbout: (tool: TestedTool) => unknown = () => true,
): Property["scenarios"] {
  return (tested) => tested.tools.filter(isAbout).map((tool) => scenario(make(tested, tool)));
}
