import { demand } from "../mismatch.js";
import { refusedWith } from "../oracle/model.js";
import { type Property, type Scenario, scenario } from "../property.js";
import { inProcess, overWires, type Transport } from "../rig/channels.js";
import { changedRows, readRows } from "../rig/rows.js";
import { anyStep, type Step } from "../steps/steps.js";
import { A_REFUSED_CALL, type Attempt, type Trial } from "../trial.js";
import { leavesOneEntry } from "./audit.js";
import { providerScenarios } from "./provider-tokens.js";

const DAY_MS = 86_400_000;
const PASSWORD = "the conformance suite's own";

export const GATES: Property = {
  name: "Gates, tokens",
  scenarios(tested) {
    const values = anyStep(tested);
    const gate = (only: Transport, check: (trial: Trial, step: Step) => Promise<void>): Scenario =>
      scenario({ values, only, share: 0.1, check });
    const { http, pipe } = tested.server.catalogue;
    return [
      ...(http ? [gate("http", endedTokens), gate("http", identifiedCallers)] : []),
      ...providerScenarios(tested),
      ...(pipe ? [gate("pipe", unwelcomeClients), scenario({ values, runs: "once", check: lockedVault })] : []),
    ];
  },
  mustSee: () => [A_REFUSED_CALL],
};

export async function isAdmitted(trial: Trial, call: Attempt): Promise<void> {
  const { handled, reply } = await trial.send(call);
  demand(handled, "that the call is admitted", reply.text);
}

export async function isTurnedAway(trial: Trial, call: Attempt, code: string, status?: number): Promise<void> {
  trial.rig.clock.advance(1);
  const outcome = await trial.send(call);
  demand(!outcome.handled, `${code}, before the handler runs`, outcome.reply.text);
  refusedWith(code, outcome);
  const sent = outcome.reply.answer?.status;
  demand(sent === undefined || sent === status, `the status ${status}`, sent);
  if (code !== "locked") await leavesOneEntry(trial, outcome);
}

async function endedTokens(trial: Trial, step: Step): Promise<void> {
  const { owner, clock, host, tested } = trial.rig;
  const call = await trial.prepare(step);
  const days = Math.min(...tested.server.policy.tokens.lifetimesDays);

  trial.story.push("One character of the token is changed.");
  await isTurnedAway(trial, { ...call, token: `${call.token.slice(0, -1)}!` }, "unauthorized", 401);

  const [token, { id }] = await owner.newToken(step.actor, days);
  await isAdmitted(trial, { ...call, token });
  trial.story.push("The token is revoked.");
  await host.tokens.revoke(id);
  await isTurnedAway(trial, { ...call, token }, "unauthorized", 401);

  clock.advance(1 - days * DAY_MS);
  const [old] = await owner.newToken(step.actor, days).finally(() => clock.advance(days * DAY_MS - 1));
  trial.story.push("Another token has one millisecond left.");
  await isAdmitted(trial, { ...call, token: old });
  trial.story.push("That token expires.");
  await isTurnedAway(trial, { ...call, token: old }, "unauthorized", 401);
}

/** With `identify`, its word decides. Each of these calls also has a good token, which must count for nothing. */
async function identifiedCallers(trial: Trial, step: Step): Promise<void> {
  const call = await trial.prepare(step);
  const identifiedAs = (role: string | null): Attempt => {
    trial.story.push(`The extension's identify gives ${role === null ? "null" : `the role ${role}`}.`);
    trial.rig.controls.identify = () => (role === null ? null : { account: call.account, role });
    return call;
  };
  await isAdmitted(trial, identifiedAs(step.actor.role));
  await isTurnedAway(trial, identifiedAs(null), "unauthorized", 401);
  await isTurnedAway(trial, identifiedAs("no such role"), "forbidden", 403);
}

async function unwelcomeClients(trial: Trial, step: Step): Promise<void> {
  const { owner } = trial.rig;
  const { seat } = step.actor;
  const shut = async (told: string, close: () => unknown, code: string): Promise<Attempt> => {
    const call = await trial.prepare(step);
    await isAdmitted(trial, call);
    trial.story.push(told);
    await close();
    await isTurnedAway(trial, call, code);
    return call;
  };
  await shut("The client becomes one that was never approved.", () => owner.forget(seat), "approval_pending");
  await shut("The client is revoked.", () => owner.revoke(seat), "forbidden");
  const call = await shut("The pipe is disabled.", () => owner.disable(), "disabled");
  trial.story.push("The pipe is enabled, under a new token.");
  await owner.arrange("pipe", step.actor);
  await isTurnedAway(trial, call, "unauthorized");
}

/** Deriving the key is slow by design, so the vault is locked once for all channels. */
async function lockedVault(trial: Trial, step: Step): Promise<void> {
  const { host, tested } = trial.rig;
  if (host.site.database) return;
  const { catalogue } = tested.server;
  const calls: Attempt[] = [];
  // HTTP comes last, since the cells that its caller is given hold only until the next is arranged.
  for (const channel of [...inProcess(catalogue), ...(trial.channel.wire ? overWires(catalogue) : [])].reverse()) {
    calls.push(await trial.prepare({ ...step, actor: { ...step.actor, seat: 0 } }, channel));
  }
  if (!host.vault.hasPassword()) await host.vault.setPassword(PASSWORD);
  trial.story.push("The vault is locked.");
  await host.vault.lock();
  const turnAway = async (): Promise<void> => {
    for (const call of calls) await isTurnedAway(trial, call, "locked", 503);
  };
  try {
    await turnAway();
  } finally {
    await host.vault.asOwner(PASSWORD, () => {
      trial.story.push("A command of the owner's has the store open, and the vault is still locked.");
      return turnAway().finally(() => host.vault.keepOpen());
    });
  }
  const changes = changedRows(trial.rows, await readRows(trial.rig, tested.records, trial.rows));
  demand(changes.length === 0, "the same rows after unlocking", `${changes.length} that differ`);
  trial.story.push("The vault is unlocked.");
  for (const { channel } of calls) await isAdmitted(trial, await trial.prepare(step, channel));
}
