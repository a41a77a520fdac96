import { existsSync } from "node:fs";
import { diffSpecs } from "../generator/diff/diff-specs.js";
import { type Format, reportLines } from "../generator/diff/report.js";
import { inScratchFolder } from "../generator/output/scratch-folder.js";
import { printable } from "../runtime/text/printable.js";
import { requireModels } from "./compile.js";
import { checkOutSpec } from "./git-revision.js";

export async function diff(old: string, spec: string, { format }: { format: Format | "json" }): Promise<void> {
  const after = requireModels([spec]);
  const before = existsSync(old)
    ? requireModels([old], { warn: false })
    : await inScratchFolder((folder) => requireModels([checkOutSpec(old, spec, folder)], { warn: false }));
  const findings = diffSpecs(before, after);
  const lines =
    format === "json"
      ? [JSON.stringify(findings, null, 2)]
      : reportLines(findings, format, before.length > 1 || after.length > 1).map(printable);
  process.stdout.write(`${lines.join("\n")}\n`);
  if (findings.length > 0) process.exitCode = 1;
}
