import type { Verdict } from "../check-property.js";
import type { Proof } from "../prove.js";
import { type Counts, hasPassed, type Report, totalsOf } from "./report.js";

export const PROOF_HEADING: string = `\n${proofRow("Fault", "Caught by", "Calls")}`;

export function countsOf(verdicts: readonly Counts[]): string {
  const { calls, allowed, refused } = totalsOf(verdicts);
  return `${calls} calls, ${allowed} allowed, ${refused} refused`;
}

export function verdictLine(verdict: Verdict): string {
  const { property, status, reason } = verdict;
  const word = status === "failed" || status === "vacuous" ? status.toUpperCase() : status;
  return `${word.padEnd(9)}${property.padEnd(22)}${reason ?? countsOf([verdict])}`;
}

export function proofLine({ fault, status, property = "SURVIVED", calls, reason }: Proof): string {
  if (status === "not shown") return proofRow(fault, "(this spec cannot show it)", "");
  return proofRow(fault, property, property === "SURVIVED" && reason ? reason : String(calls));
}

/** What follows the lines that were printed as the run went. */
export function summary(report: Report): string {
  const { server, seed, verdicts, proofs } = report;
  const count = (wanted: Proof["status"]): number => proofs?.filter(({ status }) => status === wanted).length ?? 0;
  const hasCrashed = verdicts.some(({ isCrash }) => isCrash);
  return [
    "",
    ...verdicts.flatMap(({ failures }) => failures.map((text) => `${text}\n`)),
    ...(hasCrashed ? ["A tool fails outright, so the later properties were skipped."] : []),
    ...(proofs ? [`${count("caught")} of ${count("caught") + count("survived")} faults caught.`] : []),
    `${server} ${hasPassed(report) ? "passed" : "FAILED"} with seed ${seed}: ${countsOf(verdicts)}.`,
  ].join("\n");
}

function proofRow(fault: string, property: string, calls: string): string {
  return `${fault.padEnd(37)} ${property.padEnd(22)}${calls}`.trimEnd();
}
