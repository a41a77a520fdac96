import { shorten } from "../../text/code-points.js";
import { printable } from "../../text/printable.js";
import { type JunitCase, junit } from "../report/junit.js";
import { countsOf } from "../report/text.js";

const LONGEST_INPUT = 300;

export interface Finding {
  /** A fault fails the command. A warning is something that a sound server may also do. */
  readonly severity: "fault" | "warning";
  readonly check: "schema" | "valid input" | "invalid input" | "long text" | "protocol";
  readonly tool?: string;
  readonly message: string;
  /** The smallest arguments that showed it. */
  readonly input?: unknown;
}

export interface Report {
  readonly server: string;
  readonly seed: number;
  readonly findings: readonly Finding[];
  readonly called: readonly { readonly tool: string; readonly accepted: number; readonly refused: number }[];
  readonly leftOut: readonly { readonly tool: string; readonly reason: string }[];
}

export const REPORTERS = { text: asText, json: asJson, junit: asJunit } as const;

function asJson(report: Report): string {
  const findings = report.findings.map(({ input, ...finding }) => ({
    ...finding,
    input: input && JSON.parse(JSON.stringify(input, abridged)),
  }));
  return `${JSON.stringify({ ...report, findings }, null, 2)}\n`;
}

/** One case for each tool, and one for the protocol. */
function asJunit({ server, findings, called, leftOut }: Report): string {
  const caseOf = (tool: string | undefined, allowed: number, refused: number, why = ""): JunitCase => {
    const faults = findings.filter((finding) => finding.severity === "fault" && finding.tool === tool);
    const failure = faults.map((fault) => linesOf(fault).map(printable).join("\n")).join("\n\n");
    const reason = failure ? undefined : printable(why);
    return { name: printable(tool ?? "Protocol"), reason, failure, output: countsOf([{ allowed, refused }]) };
  };
  const cases = [
    ...called.map(({ tool, accepted, refused }) => caseOf(tool, accepted, refused)),
    ...leftOut.map(({ tool, reason }) => caseOf(tool, 0, 0, reason)),
    caseOf(undefined, 0, 0),
  ];
  return `${junit({ [printable(server)]: cases })}\n`;
}

function asText({ server, seed, findings, called, leftOut }: Report): string {
  const counted = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
  const faults = findings.filter(({ severity }) => severity === "fault");
  const warnings = findings.filter(({ severity }) => severity === "warning");
  const calls = called.reduce((sum, { accepted, refused }) => sum + accepted + refused, 0);
  const sections = [
    [server],
    called.map(({ tool, accepted, refused }) => `called ${tool}: ${accepted} accepted, ${refused} refused`),
    leftOut.map(({ tool, reason }) => `left out ${tool}: ${reason}`),
    ...[...warnings, ...faults].map(linesOf),
    [
      `${counted(faults.length, "fault")} and ${counted(warnings.length, "warning")} in ${counted(calls, "call")} ` +
        `to ${called.length} of ${counted(called.length + leftOut.length, "tool")}. Repeat with --seed ${seed}.`,
    ],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.map(printable).join("\n") : [])).join("\n\n")}\n`;
}

function linesOf({ severity, check, tool, message, input }: Finding): string[] {
  return [
    `${severity} (${check})${tool === undefined ? "" : ` ${tool}`}: ${message}`,
    ...(input === undefined ? [] : [`  arguments: ${shorten(JSON.stringify(input, abridged), LONGEST_INPUT)}`]),
  ];
}

/** For `JSON.stringify`: a long text shows its start and its length. */
function abridged(_: string, value: unknown): unknown {
  return typeof value === "string" && value.length > 200 ? `${shorten(value, 10)} (${value.length} characters)` : value;
}
