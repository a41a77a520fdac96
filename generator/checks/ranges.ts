import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";

const BOUNDS = [
  ["minLength", "maxLength"],
  ["minimum", "maximum"],
  ["exclusiveMinimum", "maximum"],
  ["minimum", "exclusiveMaximum"],
  ["exclusiveMinimum", "exclusiveMaximum"],
  ["minItems", "maxItems"],
] as const;

export function checkRanges({ fieldSets, tools }: Draft, report: Reporter): void {
  for (const { name, path, spec } of fieldSets.flatMap(({ fields }) => fields)) {
    for (const [low, high] of BOUNDS) {
      const [least, most] = [spec[low] ?? -Infinity, spec[high] ?? Infinity];
      if (least < most || (least === most && !`${low}${high}`.includes("exclusive"))) continue;
      const details = { owner: quote(name), low: `${low} ${spec[low]}`, high: `${high} ${spec[high]}` };
      report.atKey([...path, high], "empty-range", details);
    }
  }
  for (const { name, path, spec } of tools) {
    const { default: size = 1, max = Infinity } = spec.page ?? {};
    if (size <= max) continue;
    const details = { owner: `the page of ${name}`, low: `default ${size}`, high: `max ${max}` };
    report.atKey([...path, "page", "default"], "empty-range", details);
  }
}
