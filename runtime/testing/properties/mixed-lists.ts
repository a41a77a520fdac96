import fc from "fast-check";
import { demand } from "../mismatch.js";
import { resultOf } from "../oracle/model.js";
import { type Property, perTool } from "../property.js";
import { stepsOf } from "../steps/steps.js";
import { isListing } from "../tested.js";
import { readPages } from "./paging.js";

const A_HIDDEN_KIND = "a list that had rows to hide";

export const MIXED_LISTS: Property = {
  name: "Mixed lists",
  skippedIf: "No list or search covers several records.",
  scenarios: perTool(
    (tested, tool) => ({
      values: fc.tuple(
        stepsOf(tested, tool),
        fc.subarray([...tool.needs], { minLength: 1, maxLength: tool.needs.length - 1 }),
        fc.constantFrom(50, 5, 2),
      ),
      async check(trial, [step, cells, size]) {
        const args = { ...(step.args as object), type: undefined };
        const unreadable = tool.records.filter(({ name }) => !cells.includes(`read:${name}`));
        for (const page of await readPages(trial, { ...step, args, actor: { ...step.actor, cells } }, size)) {
          const hidden = page.before.filter(({ record }) => unreadable.includes(record));
          const cursor = Buffer.from(String(resultOf(page).nextCursor), "base64url").toString();
          const named = hidden.find(({ id }) => typeof id === "string" && id.length > 8 && cursor.includes(id));
          demand(!named, "a cursor that names no hidden row", cursor);
          if (hidden.length > 0) trial.saw(A_HIDDEN_KIND);
        }
      },
    }),
    (tool) => isListing(tool) && tool.records.length > 1,
  ),
  mustSee: () => [A_HIDDEN_KIND],
};
