import { hasPassed, type Report, totalsOf } from "./report.js";

export function jsonReport(report: Report): string {
  const { server, seed, runs, verdicts, proofs } = report;
  const properties = verdicts.map(({ property: name, status, reason, allowed, refused, ms, failures }) => ({
    name,
    status,
    reason,
    allowed,
    refused,
    ms,
    failures,
  }));
  return JSON.stringify(
    { server, success: hasPassed(report), seed, runs, ...totalsOf(verdicts), properties, faults: proofs },
    null,
    2,
  );
}
