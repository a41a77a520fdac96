import type { Verdict } from "../check-property.js";
import type { Proof } from "../prove.js";

export interface Report {
  readonly server: string;
  readonly seed: number;
  readonly runs: number;
  readonly verdicts: readonly Verdict[];
  readonly proofs?: readonly Proof[];
}

export function hasPassed({ verdicts, proofs = [] }: Pick<Report, "verdicts" | "proofs">): boolean {
  return verdicts.every(({ failures }) => failures.length === 0) && proofs.every(({ status }) => status !== "survived");
}

export function totalsOf(verdicts: readonly Verdict[]): { calls: number; allowed: number; refused: number } {
  const sum = (kind: "allowed" | "refused"): number => verdicts.reduce((total, verdict) => total + verdict[kind], 0);
  return { calls: sum("allowed") + sum("refused"), allowed: sum("allowed"), refused: sum("refused") };
}
