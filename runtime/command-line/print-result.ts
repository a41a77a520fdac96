import type { CommandResult } from "../definition/extension.js";
import { isValues } from "../schema/schema.js";
import { printable } from "../text/printable.js";

export function printResult({ text, rows, note, failed }: CommandResult, asJson: boolean | undefined): void {
  if (text !== undefined) process.stdout.write(`${text}\n`);
  if (rows && asJson) process.stdout.write(`${JSON.stringify(rows, null, 2)}\n`);
  else if (rows?.length === 0) process.stderr.write("There are none.\n");
  else if (rows) process.stdout.write(table(rows));
  if (note) process.stderr.write(`${note.split("\n").map(printable).join("\n")}\n`);
  if (failed) process.exitCode = 1;
}

function table(rows: readonly object[]): string {
  const cell = (value: unknown): string =>
    printable(isValues(value) ? JSON.stringify(value) : [value ?? ""].flat().join(" "));
  const heading = Object.keys(rows[0] ?? {});
  const lines = [heading, ...rows.map((row) => Object.values(row).map(cell))];
  const widths = heading.map((_, at) => lines.reduce((widest, line) => Math.max(widest, line[at]?.length ?? 0), 0));
  return lines
    .map(
      (line) =>
        `${line
          .map((text, at) => text.padEnd(widths[at] ?? 0))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}
