import fc from "fast-check";
import { type Property, scenario } from "../property.js";
import type { Seat } from "../rig/owner.js";
import { anyStep } from "../steps/steps.js";
import { A_REFUSED_CALL } from "../trial.js";
import { isAdmitted, isTurnedAway } from "./gates.js";

/** The suite lowers a higher limit to at most this. */
const MOST_CALLS = 5;

export const RATE_LIMIT: Property = {
  name: "Rate limit",
  scenarios: (tested) => [
    scenario({
      values: fc.tuple(anyStep(tested), fc.integer({ min: 1, max: MOST_CALLS })),
      share: 0.2,
      async check(trial, [step, lowered]) {
        const { clock, controls } = trial.rig;
        const { perMs, calls: stated } = tested.server.policy.rateLimit;
        const calls = Math.min(stated, lowered);
        const other = await trial.prepare({ ...step, actor: { ...step.actor, seat: (1 - step.actor.seat) as Seat } });
        const call = await trial.prepare(step);

        clock.advance(perMs);
        controls.rate = { calls, perMs };
        trial.story.push(`A new window begins, with a limit of ${calls}.`);
        for (let made = 0; made < calls; made++) await isAdmitted(trial, call);
        await isTurnedAway(trial, call, "rate_limited", 429);
        await isAdmitted(trial, other);
        clock.advance(perMs - 3);
        trial.story.push("The window has a millisecond left.");
        await isTurnedAway(trial, call, "rate_limited", 429);
        clock.advance(1);
        trial.story.push("The window ends.");
        await isAdmitted(trial, call);
      },
    }),
  ],
  mustSee: () => [A_REFUSED_CALL],
};
