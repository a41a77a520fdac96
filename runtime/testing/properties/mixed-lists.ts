import fc from "fast-check";
import { demand } from "../mismatch.js";
import { cellsOfTool, reachedRecords } from "../oracle/matrix.js";
import { resultOf } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import { stepsOf } from "../steps/steps.js";
import { isListing } from "../tested.js";
import { readPages } from "./pages.js";

const A_HIDDEN_KIND = "a list that had rows to hide";

export const MIXED_LISTS: Property = {
  name: "Mixed lists",
  skippedIf: "No list or search covers several records.",
  scenarios: (tested) =>
    tested.tools
      .filter((tool) => isListing(tool) && tool.records.length > 1)
      .map((tool) => {
        const all = [...cellsOfTool(tool)];
        const some = fc.subarray(all, { minLength: 1, maxLength: all.length - 1 });
        return scenario({
          values: fc.tuple(stepsOf(tested, tool), some, fc.constantFrom(50, 5, 2)),
          async check(trial, [step, cells, size]) {
            const args = { ...(step.args as object), type: undefined };
            for (const page of await readPages(trial, { ...step, args, actor: { ...step.actor, cells } }, size)) {
              const readable = reachedRecords(tool, undefined, cells);
              const hidden = page.before.filter(
                ({ record }) => tool.records.includes(record) && !readable.includes(record),
              );
              const cursor = Buffer.from(String(resultOf(page).nextCursor), "base64url").toString();
              const named = hidden.find(({ id }) => typeof id === "string" && id.length > 8 && cursor.includes(id));
              demand(!named, "a cursor that names no hidden row", cursor);
              if (hidden.length > 0) trial.saw(A_HIDDEN_KIND);
            }
          },
        });
      }),
  mustSee: () => [A_HIDDEN_KIND],
};
