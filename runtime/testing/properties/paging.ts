import fc from "fast-check";
import type { Values } from "../../schema/schema.js";
import { own, pick } from "../../schema/schema.js";
import { inOrder, listed } from "../oracle/listing.js";
import { agreeOnPage, refusedWith, resultOf } from "../oracle/model.js";
import type { Scenario } from "../property.js";
import { type Property, scenario } from "../property.js";
import { type RawRow, rowKey } from "../rig/rows.js";
import { fitsField } from "../steps/claims.js";
import { type Step, stepsOf, writesNear } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { isListing } from "../tested.js";
import type { Observed, Trial } from "../trial.js";
import { distinctRoles } from "./rules.js";

const A_SECOND_PAGE = "a second page";

export const PAGING: Property = {
  name: "Paging",
  skippedIf: "No tool lists or searches.",
  scenarios: (tested) =>
    tested.tools.filter(isListing).flatMap((tool) => [amidWrites(tested, tool), ...byDecimals(tested, tool)]),
  mustSee: ({ tools }) => (tools.some(({ returns }) => returns === "items") ? [A_SECOND_PAGE] : []),
  hopesToSee: () => A_SECOND_PAGE,
};

function amidWrites(tested: Tested, tool: TestedTool): Scenario {
  const writes = writesNear(tested, tool, 4);
  return scenario({
    values: fc.tuple(stepsOf(tested, tool), fc.constantFrom(1, 2, 3, 7), writes, writes),
    async check(trial, [step, size, earlier, between]) {
      for (const write of earlier) await trial.call({ ...write, isAtOnce: true });
      const [, second] = await readPages(trial, step, size, between);
      if (!second) return;
      trial.story.push("The last character of a cursor is changed.");
      const cursor = String(second.input.cursor).replace(/.$/, (last) => (last === "A" ? "Q" : "A"));
      refusedWith("invalid_arguments", await trial.call({ ...step, args: { ...second.input, cursor } }));
    },
  });
}

/** Random decimals may well sort as their texts do, so the store's rows are given some that do not. */
function byDecimals(tested: Tested, tool: TestedTool): Scenario[] {
  const [record] = tool.records;
  return [...new Set([tool.order ?? "", ...(tool.orders ?? [])])].flatMap((order) => {
    const name = order.replace(/^-/, "");
    const field = own(record?.fields.properties, name);
    if (field?.format !== "decimal" || record?.table || record?.unique?.flat().includes(name)) return [];
    const values = ["9", "10", "200", "3000", "-2", "-3"].filter((value) => fitsField(field, value));
    return scenario({
      values: stepsOf(tested, tool),
      share: 0.05,
      async check(trial, step) {
        for (const [at, row] of trial.rows.filter((each) => each.record === record).entries())
          if (values.length > 0) await trial.overwrite(row, { [name]: values[at % values.length] });
        const args = {
          ...pick(step.args as Values, tool.input.required ?? []),
          ...(tool.orders?.includes(order) && { order }),
        };
        for (const role of distinctRoles(tested))
          await readPages(trial, { tool, args, actor: { seat: step.actor.seat, role, cells: tested.cells } }, 7);
      },
    });
  });
}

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
