import type { Values } from "../../schema/schema.js";
import { breaches } from "../inputs/breaches.js";
import { demand } from "../mismatch.js";
import { refusedWith } from "../oracle/model.js";
import { type Property, perTool } from "../property.js";
import { type Step, stepsOf } from "../steps/steps.js";
import { IGNORED_BY_DEFAULT } from "../tested.js";
import { A_REFUSED_CALL } from "../trial.js";

export const INVALID_INPUT: Property = {
  name: "Invalid in",
  scenarios: perTool<Step>((tested, tool) => {
    // A list of ignored arguments replaces the default, whose names are then as unknown as any.
    const unknown = ["unheardOf", "__proto__", ...IGNORED_BY_DEFAULT].filter(
      (name) => !tested.ignoredArguments.includes(name),
    );
    const all = breaches(tool.input, { strict: true, isUpdate: tool.cell === "update", unknown });
    return {
      values: stepsOf(tested, tool),
      share: 0.1,
      async check(trial, step) {
        const valid = await trial.prepare({ ...step, isLoose: false });
        for (const { path, rule, apply } of all) {
          trial.retell(`These arguments break ${rule} at ${path.join(".")}.`);
          const outcome = await trial.send({ ...valid, args: apply(valid.args) as Values });
          demand(!outcome.handled, `a refusal for breaking ${rule}`, outcome.reply.text);
          refusedWith("invalid_arguments", outcome);
          const isNamed = path.every((name) => outcome.reply.text.includes(name));
          demand(isNamed, `a refusal that names ${path.join(".")}`, outcome.reply.text);
        }
      },
    };
  }),
  mustSee: () => [A_REFUSED_CALL],
};
