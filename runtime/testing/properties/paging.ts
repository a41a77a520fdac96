import fc from "fast-check";
import { type Property, scenario } from "../property.js";
import { neighbours, scripts, stepsOf } from "../steps/steps.js";
import { isListing, isWriting } from "../tested.js";
import { A_SECOND_PAGE, readPages } from "./pages.js";

export const PAGING: Property = {
  name: "Paging",
  skippedIf: "No tool lists or searches.",
  scenarios: (tested) =>
    tested.tools.filter(isListing).map((tool) => {
      const writes = scripts(tested, neighbours(tested, tool).filter(isWriting), 4);
      return scenario({
        values: fc.tuple(stepsOf(tested, tool), fc.constantFrom(1, 2, 3, 7), writes, writes),
        async check(trial, [step, size, earlier, between]) {
          for (const write of earlier) await trial.call({ ...write, isAtOnce: true });
          await readPages(trial, step, size, between);
        },
      });
    }),
  mustSee: ({ tested }) => (tested.tools.some(({ verb }) => verb === "list") ? [A_SECOND_PAGE] : []),
  hopesToSee: A_SECOND_PAGE,
};
