import { inOrder, listed } from "../oracle/listing.js";
import { agreeOnPage, resultOf } from "../oracle/model.js";
import { type RawRow, rowKey } from "../rig/rows.js";
import type { Step } from "../steps/steps.js";
import type { Observed, Trial } from "../trial.js";

export const A_SECOND_PAGE = "a second page";

/** Reads a list to its end, holds each page against the model, and makes one of `writes` after each. */
export async function readPages(
  trial: Trial,
  step: Step,
  size: number,
  writes: readonly Step[] = [],
): Promise<Observed[]> {
  const { tool } = step;
  const { args } = await trial.prepare({ ...step, isLoose: false });
  const limit = Math.min(size, tool.input.properties?.limit?.maximum ?? size);
  const given = new Map<string, RawRow>();
  const pages: Observed[] = [];
  let [cursor, last]: [unknown, RawRow | undefined] = [undefined, undefined];
  const start = new Set(trial.rows);

  do {
    const page = await trial.call({ ...step, args: { ...args, limit, cursor } });
    const remaining = listed(page).flatMap((entry) => {
      const side = last ? inOrder(tool, entry.row, last) : 1;
      const earlier = given.get(rowKey(entry.row));
      // A row whose sort key was changed may come again. One that was written level with the cursor may or may not.
      if (side < 0 || (earlier && inOrder(tool, earlier, entry.row) === 0)) return [];
      return side === 0 && !start.has(entry.row) ? { ...entry, isCertain: false } : entry;
    });
    const rows = agreeOnPage(page, remaining);
    for (const row of rows) given.set(rowKey(row), row);
    if (last) trial.saw(A_SECOND_PAGE);
    [cursor, last] = [resultOf(page).nextCursor, rows.at(-1)];
    const write = writes[pages.push(page) - 1];
    if (write) await trial.call(write);
  } while (cursor !== null);
  return pages;
}
