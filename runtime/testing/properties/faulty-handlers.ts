import { setTimeout as sleep } from "node:timers/promises";
import { fieldsOf } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { unchanged } from "../oracle/model.js";
import { type Property, scenario } from "../property.js";
import type { Controls } from "../rig/stand-in.js";
import { stepsOf } from "../steps/steps.js";
import type { TestedTool } from "../tested.js";
import { leavesOneEntry } from "./audit.js";

const A_SPOILED_CALL = "a handler that was made to go wrong";
const PRIVATE = "words for the log alone";
/** Only a server with no time limit waits this long. */
const OVERDUE_MS = 300;

interface Sabotage extends Pick<Controls, "spoil" | "timeoutMs"> {
  readonly told: string;
  readonly code: string;
}

/** The kit lets each real handler do its work, writes and all, and then makes it go wrong. */
export const FAULTY_HANDLERS: Property = {
  name: "Faulty handlers",
  scenarios: (tested) =>
    tested.tools.map((tool) =>
      scenario({
        values: stepsOf(tested, tool),
        share: 0.2,
        async check(trial, step) {
          for (const { told, code, ...controls } of sabotages(tool)) {
            trial.story.splice(0, trial.story.length, `The kit makes the handler ${told}.`);
            const call = await trial.prepare({ ...step, isAtOnce: false });
            Object.assign(trial.rig.controls, controls);
            const outcome = await trial.send(call);
            if (outcome.handled?.returned === undefined) return;
            trial.saw(A_SPOILED_CALL);
            demandEqual(code, outcome.reply.code);
            demand(!outcome.reply.text.includes(PRIVATE), "none of the handler's own words", outcome.reply.text);
            if (code !== "ok" && !tool.external) unchanged(outcome);
            await leavesOneEntry(trial, outcome);
            await trial.reset();
          }
        },
      }),
    ),
  mustSee: () => [A_SPOILED_CALL],
};

function sabotages({ output }: TestedTool): Sabotage[] {
  const form = output?.anyOf?.[0] ?? output;
  const [name, field] = fieldsOf(form ?? {}).find(([, { type, secret }]) => type && !secret) ?? [];
  const misshapen = (result: unknown): unknown =>
    name === undefined ? PRIVATE : { ...(result as object), [name]: field?.type === "boolean" ? 1 : true };
  const all: (Sabotage | undefined)[] = [
    { told: "return the wrong shape", code: "internal", spoil: misshapen },
    output && { told: "add a field", code: "ok", spoil: (result) => ({ ...(result as object), [PRIVATE]: PRIVATE }) },
    { told: "throw at its end", code: "internal", spoil: () => Promise.reject(new Error(PRIVATE)) },
    {
      told: "overrun its time limit",
      code: "unavailable",
      timeoutMs: 5,
      spoil: (result, signal) => sleep(OVERDUE_MS, result, { signal }),
    },
  ];
  return all.filter((sabotage) => sabotage !== undefined);
}
