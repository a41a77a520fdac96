import type { Verdict } from "../check-property.js";
import type { Proof } from "../prove.js";

export interface Report {
  readonly server: string;
  readonly seed: number;
  readonly runs: number;
  readonly verdicts: readonly Verdict[];
  readonly proofs?: readonly Proof[];
}

export type Counts = Pick<Verdict, "allowed" | "refused">;

export function hasPassed({ verdicts, proofs = [] }: Pick<Report, "verdicts" | "proofs">): boolean {
  return verdicts.every(({ failures }) => failures.length === 0) && proofs.every(({ status }) => status !== "survived");
}

export function totalsOf(verdicts: readonly Counts[]): { calls: number; allowed: number; refused: number } {
  const sum = (kind: "allowed" | "refused"): number => verdicts.reduce((total, verdict) => total + verdict[kind], 0);
  return { calls: sum("allowed") + sum("refused"), allowed: sum("allowed"), refused: sum("refused") };
}

export function jsonReport(report: Report): string {
  const { server, seed, runs, verdicts, proofs: faults } = report;
  const properties = verdicts.map(({ property: name, isCrash: _, ...verdict }) => ({ name, ...verdict }));
  const totals = totalsOf(verdicts);
  return JSON.stringify({ server, success: hasPassed(report), seed, runs, ...totals, properties, faults }, null, 2);
}
