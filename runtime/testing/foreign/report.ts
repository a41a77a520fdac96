import { shorten } from "../../text/code-points.js";
import { printable } from "../../text/printable.js";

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

export function reportAsJson(report: Report): string {
  const findings = report.findings.map(({ input, ...finding }) => ({
    ...finding,
    input: input && JSON.parse(JSON.stringify(input, abridged)),
  }));
  return `${JSON.stringify({ ...report, findings }, null, 2)}\n`;
}

export function renderReport({ server, seed, findings, called, leftOut }: Report): string {
  const counted = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
  const faults = findings.filter(({ severity }) => severity === "fault");
  const warnings = findings.filter(({ severity }) => severity === "warning");
  const calls = called.reduce((sum, { accepted, refused }) => sum + accepted + refused, 0);
  const sections = [
    [server],
    called.map(({ tool, accepted, refused }) => `called ${tool}: ${accepted} accepted, ${refused} refused`),
    leftOut.map(({ tool, reason }) => `left out ${tool}: ${reason}`),
    ...[...warnings, ...faults].map(({ severity, check, tool, message, input }) => [
      `${severity} (${check})${tool === undefined ? "" : ` ${tool}`}: ${message}`,
      ...(input === undefined ? [] : [`  arguments: ${shorten(JSON.stringify(input, abridged), LONGEST_INPUT)}`]),
    ]),
    [
      `${counted(faults.length, "fault")} and ${counted(warnings.length, "warning")} in ${counted(calls, "call")} ` +
        `to ${called.length} of ${counted(called.length + leftOut.length, "tool")}. Repeat with --seed ${seed}.`,
    ],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.map(printable).join("\n") : [])).join("\n\n")}\n`;
}

/** For `JSON.stringify`: a long text shows its start and its length. */
function abridged(_: string, value: unknown): unknown {
  return typeof value === "string" && value.length > 200 ? `${shorten(value, 10)} (${value.length} characters)` : value;
}
