import type { Values } from "../../schema/schema.js";
import { breaches } from "../inputs/breaches.js";
import { demand } from "../mismatch.js";
import { refusedWith } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import { stepsOf } from "../steps/steps.js";
import { A_REFUSED_CALL } from "../trial.js";

export const INVALID_INPUT: Property = {
  name: "Invalid in",
  scenarios: (tested) =>
    tested.tools.map((tool) => {
      const all = breaches(tool.input, { strict: true, isUpdate: tool.verb === "update" });
      return scenario({
        values: stepsOf(tested, tool),
        share: 0.1,
        async check(trial, step) {
          const valid = await trial.prepare({ ...step, isLoose: false });
          for (const { path, rule, apply } of all) {
            trial.story.splice(0, trial.story.length, `These arguments break ${rule} at ${path.join(".")}.`);
            const outcome = await trial.send({ ...valid, args: apply(valid.args) as Values });
            refusedWith("invalid_arguments", outcome);
            const { text } = outcome.reply;
            demand(
              !outcome.handled && path.every((name) => text.includes(name)),
              `a refusal that names ${path.join(".")}`,
              text,
            );
          }
        },
      });
    }),
  mustSee: () => [A_REFUSED_CALL],
};
