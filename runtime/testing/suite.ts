import { type CheckOptions, checkProperty, type Verdict } from "./check-property.js";
import { PROPERTIES } from "./properties/all-properties.js";
import type { Property } from "./property.js";
import { Rig, type RigOptions } from "./rig/rig.js";
import type { Tested } from "./tested.js";

export const DEFAULTS = { seed: 1, runs: 20 } as const;

export interface SuiteOptions extends CheckOptions, RigOptions {
  /** The command that repeats the run, for a failure to end with. */
  readonly command: string;
}

/** One server's properties, checked one at a time on one rig. */
export class Suite {
  readonly verdicts: Verdict[] = [];

  private constructor(
    private readonly rig: Rig,
    private readonly options: SuiteOptions,
  ) {}

  static async open(tested: Tested, options: SuiteOptions): Promise<Suite> {
    return new Suite(await Rig.open(tested, options), options);
  }

  async check(property: Property): Promise<Verdict> {
    const hasCrashed = this.verdicts.some(({ isCrash }) => isCrash);
    const asked = hasCrashed
      ? { ...property, scenarios: () => [], skippedIf: "A tool has failed outright." }
      : property;
    const found = await checkProperty(this.rig, asked, this.options);
    const failures = found.failures.map((text) => `${text}\n  repeat:    ${this.options.command}`);
    const verdict = { ...found, failures };
    this.verdicts.push(verdict);
    return verdict;
  }

  close(): Promise<void> {
    return this.rig.close();
  }
}

export async function runSuite(
  tested: Tested,
  options: SuiteOptions,
  tell?: (verdict: Verdict) => void,
): Promise<Verdict[]> {
  const suite = await Suite.open(tested, options);
  try {
    for (const property of PROPERTIES) {
      const verdict = await suite.check(property);
      tell?.(verdict);
    }
    return suite.verdicts;
  } finally {
    await suite.close();
  }
}
