import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type { Dialogue } from "../../core/request.js";
import { pick } from "../../schema/schema.js";
import { demand } from "../mismatch.js";
import { valuesUnder } from "../oracle/conditions.js";
import { refusedWith } from "../oracle/model.js";
import type { Property } from "../property.js";
import { perTool } from "../property.js";
import { holdsCanary } from "../rig/canaries.js";
import type { Step } from "../steps/steps.js";
import { stepsOf } from "../steps/steps.js";
import type { Attempt, Observed, Trial } from "../trial.js";

const CONFIRMED = "a call that ran once it was confirmed";
const PAST_ITS_TIME_MS = 10 * 60_000 + 1;

export const CONFIRMATION: Property = {
  name: "Confirmation",
  skippedIf: "No tool has `confirm`.",
  scenarios: perTool(
    (tested, tool) => ({
      values: fc.tuple(stepsOf(tested, tool), stepsOf(tested, tool)),
      share: 0.2,
      check: waitsForAPerson,
    }),
    ({ confirm }) => confirm,
  ),
  mustSee: () => [CONFIRMED],
};

async function waitsForAPerson(trial: Trial, [step, another]: [Step, Step]): Promise<void> {
  const { host, clock, controls, tested } = trial.rig;
  const actor = { ...step.actor, cells: tested.cells };
  const [call, altered] = [await trial.prepare({ ...step, actor }), await trial.prepare({ ...another, actor })];
  const byAnother = {
    ...call,
    ...pick({ ...(await trial.prepare({ ...step, actor: { ...actor, seat: actor.seat ? 0 : 1 } })) }, [
      "actor",
      "token",
    ]),
  };
  const others = [byAnother, ...(isDeepStrictEqual(call.input, altered.input) ? [] : [altered])];
  const later = (): void => {
    trial.story.push("More than ten minutes pass.");
    clock.advance(PAST_ITS_TIME_MS);
  };
  later();
  controls.enforced = "confirm";

  const held = async (code: string, attempt: Attempt, dialogue?: Dialogue): Promise<Observed> => {
    const outcome = await trial.send({ ...attempt, dialogue });
    demand(!outcome.handled, `${code}, with no agreement to this call`, outcome.reply.text);
    refusedWith(code, outcome);
    return outcome;
  };
  const runs = async (dialogue?: Dialogue): Promise<void> => {
    const { handled, reply } = await trial.send({ ...call, dialogue });
    demand(handled, "that the confirmed call runs", reply.text);
    trial.saw(CONFIRMED);
  };
  const decide = async (status: "allowed" | "denied"): Promise<void> => {
    const { reply } = await held("approval_pending", call);
    const waiting = (await host.approvals.waiting()).filter(({ id }) => reply.text.includes(id));
    demand(waiting[0], "a call that waits for the owner", reply.text);
    const secrets = valuesUnder("secret", call.tool.input, call.input).filter(({ value }) =>
      trial.rig.canaries.has(value),
    );
    demand(
      !secrets.some(({ value }) => holdsCanary(JSON.stringify(waiting), String(value))),
      "no secret in the question",
      waiting,
    );
    await host.approvals.decide(waiting[0].id, status, "owner");
    trial.story.push(`The owner has ${status} it.`);
  };

  await decide("allowed");
  for (const other of others) await held("approval_pending", other);
  await runs();
  await decide("denied");
  await held("forbidden", call);
  await decide("allowed");
  later();
  await held("approval_pending", call);
  later();

  if (typeof call.tool.confirm === "object") return void (await held("approval_pending", call, { canAsk: true }));
  const answer = async (isAgreed: boolean): Promise<Dialogue> => {
    const { reply } = await held("input_required", call, { canAsk: true });
    trial.story.push(`The client's user says ${isAgreed ? "yes" : "no"}.`);
    return { canAsk: true, answer: { state: String(reply.answer?.requestState), isAgreed } };
  };
  await held("forbidden", call, await answer(false));
  for (const other of others) await held("forbidden", other, await answer(true));
  const [agreed, late] = [await answer(true), await answer(true)];
  await runs(agreed);
  await held("forbidden", call, agreed);
  later();
  await held("forbidden", call, late);
}
