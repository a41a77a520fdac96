export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** Three significant digits, which is more than the runs agree on. */
export const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** Prints a Markdown table, as the manual has it. */
export function printTable(title: string, heading: readonly string[], rows: readonly (string | number)[][]): void {
  const line = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`;
  console.log([`## ${title}\n`, line(heading), line(heading.map(() => "---")), ...rows.map(line), ""].join("\n"));
}

/** Measures each contender once a round, in an order that turns, so that a slow minute falls on them all. */
export async function inRounds<Contender, Result>(
  rounds: number,
  contenders: readonly Contender[],
  measure: (contender: Contender) => Promise<Result>,
): Promise<Result[][]> {
  const results = contenders.map((): Result[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const step of contenders.keys()) {
      const at = (round + step) % contenders.length;
      results[at]?.push(await measure(contenders[at] as Contender));
    }
  }
  return results;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
