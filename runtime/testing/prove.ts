import { type Fault, faultsOf } from "./faults.js";
import { PROPERTIES } from "./properties/all-properties.js";
import { Suite, type SuiteOptions } from "./suite.js";
import type { Tested } from "./tested.js";

export interface Proof {
  readonly fault: string;
  readonly status: "caught" | "survived" | "not shown";
  readonly property?: string;
  /** Those that it took to catch it. */
  readonly calls: number;
}

/** Puts each fault into a server of its own. It means something only if the sound server passes. */
export async function prove(tested: Tested, options: SuiteOptions, tell?: (proof: Proof) => void): Promise<Proof[]> {
  const proofs: Proof[] = [];
  for (const fault of faultsOf(tested, options.database === undefined)) {
    const proof = fault.canShow
      ? await hunt(tested, fault, options)
      : ({ fault: fault.name, status: "not shown", calls: 0 } as const);
    proofs.push(proof);
    tell?.(proof);
  }
  return proofs;
}

async function hunt(tested: Tested, { name, damage, suspect }: Fault, options: SuiteOptions): Promise<Proof> {
  const suite = await Suite.open(tested, { ...options, damage, isInProcess: true, isHasty: true });
  let calls = 0;
  try {
    for (const property of new Set([suspect, ...PROPERTIES])) {
      const { status, allowed, refused } = await suite.check(property);
      calls += allowed + refused;
      if (status === "failed") return { fault: name, status: "caught", property: property.name, calls };
    }
    return { fault: name, status: "survived", calls };
  } finally {
    await suite.close();
  }
}
