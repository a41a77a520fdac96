import { escapeUTF8 } from "entities";
import type { Report } from "./report.js";
import { countsOf } from "./text.js";

export interface JunitCase {
  readonly name: string;
  readonly ms?: number;
  /** Why it was skipped. */
  readonly reason?: string;
  readonly failure?: string;
  readonly output: string;
}

export function junitReport({ server, verdicts, proofs }: Report): string {
  const properties = verdicts.map(({ property: name, failures, ...verdict }) => ({
    ...verdict,
    name,
    failure: failures.join("\n\n"),
    output: countsOf([verdict]),
  }));
  const faults = proofs?.map(
    ({ fault, status, property, calls, reason }): JunitCase => ({
      name: fault,
      reason: status === "not shown" ? "This spec cannot show it." : undefined,
      failure: status === "survived" ? (reason ?? "No property caught this fault.") : undefined,
      output: property ? `Caught by ${property} after ${calls} calls. ${reason}` : "",
    }),
  );
  return junit({ [server]: properties, ...(faults && { [`${server} faults`]: faults }) });
}

export function junit(cases: Readonly<Record<string, readonly JunitCase[]>>): string {
  const suites = Object.entries(cases).map(suite);
  return ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>", ...suites, "</testsuites>"].join("\n");
}

function suite([name, cases]: [string, readonly JunitCase[]]): string {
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
