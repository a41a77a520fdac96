import { escapeUTF8 } from "entities";
import type { Report } from "./report.js";
import { countsOf } from "./text.js";

interface Case {
  readonly name: string;
  readonly ms?: number;
  /** Why it was skipped. */
  readonly reason?: string;
  readonly failure?: string;
  readonly output: string;
}

export function junitReport({ server, verdicts, proofs }: Report): string {
  const properties = verdicts.map((verdict): Case => {
    const { property: name, ms, reason, failures } = verdict;
    return { name, ms, reason, failure: failures.join("\n\n"), output: countsOf([verdict]) };
  });
  const faults = proofs?.map(
    ({ fault, status, property, calls }): Case => ({
      name: fault,
      reason: status === "not shown" ? "This spec cannot show it." : undefined,
      failure: status === "survived" ? "No property caught this fault." : undefined,
      output: property ? `Caught by ${property} after ${calls} calls.` : "",
    }),
  );
  const suites = [suite(server, properties), ...(faults ? [suite(`${server} faults`, faults)] : [])];
  return ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>", ...suites, "</testsuites>"].join("\n");
}

function suite(name: string, cases: readonly Case[]): string {
  const [failures, skipped] = [cases.filter(({ failure }) => failure), cases.filter(({ reason }) => reason)];
  const lines = cases.map(({ name: title, ms = 0, reason, failure, output }) => {
    const failed = failure ? `<failure message="${xml(failure.split("\n")[0] ?? "")}">${xml(failure)}</failure>` : "";
    const body = reason ? `<skipped message="${xml(reason)}"/>` : `${failed}<system-out>${xml(output)}</system-out>`;
    return `    <testcase classname="${xml(name)}" name="${xml(title)}" time="${ms / 1000}">${body}</testcase>`;
  });
  const counts = `tests="${cases.length}" failures="${failures.length}" errors="0" skipped="${skipped.length}"`;
  return [`  <testsuite name="${xml(name)}" ${counts}>`, ...lines, "  </testsuite>"].join("\n");
}

/** XML cannot hold these two at all. */
function xml(text: string): string {
  return escapeUTF8(text.replace(/[\ufffe\uffff]/g, "\ufffd"));
}
