import type { Verdict } from "../check-property.js";
import type { Proof } from "../prove.js";
import { hasPassed, type Report, totalsOf } from "./report.js";

export const PROOF_HEADING: string = `\n${proofRow("Fault", "Caught by", "Calls")}`;

export function countsOf(verdicts: readonly Verdict[]): string {
  const { calls, allowed, refused } = totalsOf(verdicts);
  return `${calls} calls, ${allowed} allowed, ${refused} refused`;
}

export function verdictLine(verdict: Verdict): string {
  const { property, status, reason } = verdict;
  const word = status === "failed" || status === "vacuous" ? status.toUpperCase() : status;
  return `${word.padEnd(9)}${property.padEnd(22)}${reason ?? countsOf([verdict])}`;
}

export function proofLine({ fault, status, property = "SURVIVED", calls }: Proof): string {
  return status === "not shown"
    ? proofRow(fault, "(this spec cannot show it)", "")
    : proofRow(fault, property, String(calls));
}

/** What follows the lines that were printed as the run went. */
export function summary(report: Report): string {
  const { server, seed, verdicts, proofs } = report;
  const count = (wanted: Proof["status"]): number => proofs?.filter(({ status }) => status === wanted).length ?? 0;
  return [
    "",
    ...verdicts.flatMap(({ failures }) => failures.map((text) => `${text}\n`)),
    ...(verdicts.some(({ isCrash }) => isCrash)
      ? ["A tool fails outright, so the later properties were skipped."]
      : []),
    ...(proofs ? [`${count("caught")} of ${count("caught") + count("survived")} faults caught.`] : []),
    `${server} ${hasPassed(report) ? "passed" : "FAILED"} with seed ${seed}: ${countsOf(verdicts)}.`,
  ].join("\n");
}

function proofRow(fault: string, property: string, calls: string): string {
  return `${fault.padEnd(38)}${property.padEnd(22)}${calls}`.trimEnd();
}
