import fc, { type Arbitrary } from "fast-check";
import { modelled } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import { fieldValues } from "../steps/field-values.js";
import type { Step } from "../steps/steps.js";
import { anyone, entitled, scripts } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { oneInput } from "../tested.js";
import { A_REFUSED_CALL, AN_ALLOWED_CALL } from "../trial.js";

export const MODEL: Property = {
  name: "Model",
  skippedIf: "No tool creates, reads, updates, deletes, lists or searches a record.",
  scenarios: (tested) =>
    tested.records.flatMap((record) => {
      const tools = tested.tools.filter(({ records }) => records.includes(record));
      if (!tools.some(({ expects }) => expects)) return [];
      const sequences = [
        scripts(tested, tools, 16, anyone),
        ...tools.filter(({ many = 0 }) => many > 1).map((tool) => twoItems(tested, tool)),
      ];
      return sequences.map((values) =>
        scenario({
          values,
          async check(trial, steps) {
            for (const step of steps) await modelled(trial, await trial.prepare(step));
          },
        }),
      );
    }),
  mustSee: () => [AN_ALLOWED_CALL, A_REFUSED_CALL],
};

/** Among several items made at random, one nearly always refers to no row, and then none is stored. */
function twoItems(tested: Tested, tool: TestedTool): Arbitrary<Step[]> {
  const item = fieldValues(oneInput(tool), { records: tested.records, inTable: tool.records[0], isPlanted: true });
  const step = fc.record({
    actor: entitled(tested, tool),
    tool: fc.constant(tool),
    args: fc.record({ items: fc.tuple(item, item) }),
  });
  return fc.tuple(step, step);
}
