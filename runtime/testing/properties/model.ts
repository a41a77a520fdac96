import { modelled } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import { anyone, scripts } from "../steps/steps.js";
import { A_REFUSED_CALL, AN_ALLOWED_CALL } from "../trial.js";

export const MODEL: Property = {
  name: "Model",
  skippedIf: "No tool creates, reads, updates, deletes, lists or searches a record.",
  scenarios: (tested) =>
    tested.records.flatMap((record) => {
      const tools = tested.tools.filter(({ records }) => records.includes(record));
      if (!tools.some(({ expects }) => expects)) return [];
      return scenario({
        values: scripts(tested, tools, 16, anyone),
        async check(trial, steps) {
          for (const step of steps) await modelled(trial, await trial.prepare(step));
        },
      });
    }),
  mustSee: () => [AN_ALLOWED_CALL, A_REFUSED_CALL],
};
