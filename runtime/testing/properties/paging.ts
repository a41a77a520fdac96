import fc from "fast-check";
import { inOrder, listed } from "../oracle/listing.js";
import { agreeOnPage, refusedWith, resultOf } from "../oracle/model.js";
import { type Property, perTool } from "../property.js";
import { type RawRow, rowKey } from "../rig/rows.js";
import { type Step, stepsOf, writesNear } from "../steps/steps.js";
import { isListing } from "../tested.js";
import type { Observed, Trial } from "../trial.js";

const A_SECOND_PAGE = "a second page";

export const PAGING: Property = {
  name: "Paging",
  skippedIf: "No tool lists or searches.",
  scenarios: perTool((tested, tool) => {
    const writes = writesNear(tested, tool, 4);
    return {
      values: fc.tuple(stepsOf(tested, tool), fc.constantFrom(1, 2, 3, 7), writes, writes),
      async check(trial, [step, size, earlier, between]) {
        for (const write of earlier) await trial.call({ ...write, isAtOnce: true });
        const [, second] = await readPages(trial, step, size, between);
        if (!second) return;
        trial.story.push("The last character of a cursor is changed.");
        const cursor = String(second.input.cursor).replace(/.$/, (last) => (last === "A" ? "Q" : "A"));
        refusedWith("invalid_arguments", await trial.call({ ...step, args: { ...second.input, cursor } }));
      },
    };
  }, isListing),
  mustSee: ({ tools }) => (tools.some(({ returns }) => returns === "items") ? [A_SECOND_PAGE] : []),
  hopesToSee: A_SECOND_PAGE,
};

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
      const side = last ? inOrder(page, entry.row, last) : 1;
      const earlier = given.get(rowKey(entry.row));
      // A row whose sort key was changed may come again. One that was written level with the cursor may or may not.
      if (side < 0 || (earlier && inOrder(page, earlier, entry.row) === 0)) return [];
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
