import { accessFaults } from "./faults/access.js";
import { admissionFaults } from "./faults/admission.js";
import { auditFaults } from "./faults/audit.js";
import type { Fault } from "./faults/fault.js";
import { recordFaults } from "./faults/records.js";
import { requestFaults } from "./faults/requests.js";
import { resourceFaults } from "./faults/resources.js";
import { ruleFaults } from "./faults/rules.js";
import { secretFaults } from "./faults/secrets.js";
import { valueFaults } from "./faults/values.js";
import { Crash, Mismatch } from "./mismatch.js";
import { PROPERTIES } from "./properties/all-properties.js";
import { Suite, type SuiteOptions } from "./suite.js";
import type { Tested } from "./tested.js";
import type { Observed, Trial } from "./trial.js";

const SUBJECTS = [
  accessFaults,
  ruleFaults,
  recordFaults,
  requestFaults,
  secretFaults,
  valueFaults,
  auditFaults,
  resourceFaults,
  admissionFaults,
];

export interface Proof {
  readonly fault: string;
  readonly status: "caught" | "survived" | "not shown";
  readonly property?: string;
  /** What the property saw, or why none could look. */
  readonly reason?: string;
  /** Those that it took to catch it. */
  readonly calls: number;
}

/** Puts each fault into a server of its own. It means something only if the sound server passes. */
export async function prove(tested: Tested, options: SuiteOptions, tell?: (proof: Proof) => void): Promise<Proof[]> {
  const proofs: Proof[] = [];
  for (const fault of SUBJECTS.flatMap((faultsOf) => faultsOf(tested, options.database === undefined))) {
    const unshown: Proof = { fault: fault.name, status: "not shown", calls: 0 };
    const proof = fault.canShow ? await hunt(tested, fault, options) : unshown;
    proofs.push(proof);
    tell?.(proof);
  }
  return proofs;
}

/** A fault is caught only by a failure that has its sign. A crash, of the server or of the suite, shows nothing. */
export async function hunt(
  tested: Tested,
  { name: fault, damage, suspect, sign }: Fault,
  options: SuiteOptions,
): Promise<Proof> {
  let [reason, calls] = ["", 0];
  const isSought = (error: unknown, { story }: Trial): boolean => {
    if (!(error instanceof Mismatch) || error instanceof Crash) return false;
    const last = story.findLast((entry) => typeof entry !== "string") as Partial<Observed> | undefined;
    reason = `expected ${error.message}; got ${last?.reply?.code ?? error.actual}`;
    return sign.test(reason);
  };
  const suite = await Suite.open(tested, { ...options, damage, isSought, isInProcess: true }).catch(String);
  if (typeof suite === "string") return { fault, status: "survived", reason: `It did not open. ${suite}`, calls };
  try {
    for (const property of new Set([suspect, ...PROPERTIES])) {
      const { status, allowed, refused } = await suite.check(property);
      calls += allowed + refused;
      if (status === "failed") return { fault, status: "caught", property: property.name, reason, calls };
    }
    return { fault, status: "survived", calls };
  } finally {
    await suite.close();
  }
}
