import { markdownText } from "../emit/reference.js";
import type { ServerFinding } from "./diff-specs.js";
import type { FindingKind } from "./finding.js";

export type Format = "text" | "markdown";

const HEADINGS: Readonly<Record<FindingKind, string>> = {
  widening: "Widens access",
  breaking: "Breaks clients",
  "data-loss": "Loses stored data",
};

/** The lines of a report, with the findings under a heading for each kind. */
export function reportLines(findings: readonly ServerFinding[], format: Format, namesServers: boolean): string[] {
  if (findings.length === 0) return ["No change breaks a client, widens access or loses data."];
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = findings
      .filter((finding) => finding.kind === kind)
      .map(({ server, subject, message }) => {
        const place = namesServers ? `${server}, ${subject}` : subject;
        return format === "text" ? `  ${place}: ${message}` : `- **${markdownText(place)}**: ${markdownText(message)}`;
      });
    if (lines.length === 0) return [];
    return ["", ...(format === "text" ? [`${heading}:`] : [`### ${heading}`, ""]), ...lines];
  });
  return sections.slice(1);
}
