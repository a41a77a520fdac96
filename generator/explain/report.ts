import type { Explanation, RoleDecision } from "./explanation.js";

type ReportLine = readonly [label: string, text: string, at: string];

/** A long condition runs past its column, and does not widen it for every row. */
const WIDEST_TEXT = 60;

/** The lines of a report, in three columns: who or what, the decision, and its place in the spec. */
export function reportLines(explanations: readonly Explanation[]): string[] {
  const blocks = explanations.map(rowsOf);
  const widest = (column: 0 | 1): number => blocks.flat().reduce((most, row) => Math.max(most, row[column].length), 0);
  const [labels, texts] = [widest(0), Math.min(widest(1), WIDEST_TEXT)];
  return blocks
    .flatMap((rows) => [
      "",
      ...rows.map(([label, text, at]) => `${label.padEnd(labels)}  ${text.padEnd(texts)}  ${at}`),
    ])
    .slice(1);
}

function rowsOf({ tool, rules, callers, fields }: Explanation): ReportLine[] {
  return [
    ...rules.map(({ text, at }, index): ReportLine => [index === 0 ? tool : "", text, at]),
    ...callers.flatMap((caller) =>
      caller.reasons.map(({ text, at }, index): ReportLine => {
        const who = caller.type === undefined ? caller.role : `${caller.role}, for ${caller.type}`;
        return index === 0 ? [`  role ${who}`, `${answer(caller)}: ${text}`, at] : ["", `and ${text}`, at];
      }),
    ),
    ...fields.map(({ field, text, at }): ReportLine => [`  field ${field}`, text, at]),
  ];
}

function answer({ allowed, lacks }: RoleDecision): string {
  if (allowed) return "allowed";
  return lacks.length > 0 ? "refused" : "once switched on";
}
