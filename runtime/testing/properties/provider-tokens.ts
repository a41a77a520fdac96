import fc from "fast-check";
import { ToolError } from "../../base/tool-error.js";
import type { Cell } from "../../definition/policy.js";
import type { Values } from "../../schema/schema.js";
import type { Scenario } from "../property.js";
import { scenario } from "../property.js";
import type { Step } from "../steps/steps.js";
import { anyStep } from "../steps/steps.js";
import type { Tested, WrittenOAuth } from "../tested.js";
import type { Attempt, Trial } from "../trial.js";
import { isAdmitted, isTurnedAway } from "./gates.js";

const SUBJECT = "conformance";

/** The gates on the tokens of the spec's OAuth provider. */
export function providerScenarios(tested: Tested): Scenario[] {
  const { oauth } = tested;
  if (!oauth) return [];
  const scopes = Object.keys(oauth.scopes ?? {});
  const held = fc.subarray(valuesOf(oauth).map(([value]) => value));
  const values = fc.record({ step: anyStep(tested), held, scopes: fc.subarray(scopes) });
  return [
    scenario({ values, only: "http", share: 0.1, check: (trial, { step }) => badTokens(trial, oauth, step) }),
    scenario({
      values,
      only: "http",
      share: 0.5,
      async check(trial, { step, held, scopes }) {
        const call = await prepared(trial, step);
        // Each entry alone too, so that a role that few sets of values lead to is met.
        for (const values of [held, ...held.map((value) => [value])])
          for (const given of oauth.scopes ? [scopes, []] : [[]])
            await meetsItsCells(trial, oauth, call, values, given);
      },
    }),
  ];
}

async function badTokens(trial: Trial, oauth: WrittenOAuth, step: Step): Promise<void> {
  const { provider, clock } = trial.rig;
  const call = await prepared(trial, step);
  const [held, scopes] = [valuesOf(oauth).map(([value]) => value), Object.keys(oauth.scopes ?? {})];
  await meetsItsCells(trial, oauth, call, held, scopes);
  const [good, now] = [claimsOf(oauth, held, scopes), Math.floor(clock.now().getTime() / 1000)];
  const bad = {
    "is for another audience": provider.sign({ ...good, aud: "https://other.invalid/mcp" }),
    "is from another issuer": provider.sign({ ...good, iss: "https://other.invalid" }),
    "has expired": provider.sign({ ...good, exp: now }),
    "never expires": provider.sign({ ...good, exp: undefined }),
    "has not begun": provider.sign({ ...good, nbf: now + 60 }),
    "is unsigned": provider.sign(good, "unsigned"),
    "is signed with the public key as its secret": provider.sign(good, "with the public key as its secret"),
  };
  for (const [flaw, token] of Object.entries(bad)) {
    trial.retell(`The provider's token ${flaw}.`);
    await isTurnedAway(trial, { ...call, token: await token }, "unauthorized", 401);
  }
}

/** A token reaches the handler just if its role and its scopes both have what the call needs. */
async function meetsItsCells(
  trial: Trial,
  oauth: WrittenOAuth,
  attempt: Attempt,
  held: readonly string[],
  scopes: readonly string[],
): Promise<void> {
  const { provider, tested } = trial.rig;
  const call = { ...attempt, token: await provider.sign(claimsOf(oauth, held, scopes)) };
  trial.retell(`The provider's token has the values [${held}] for a role, and the scopes [${scopes}].`);
  const role = valuesOf(oauth).find(([value]) => held.includes(value))?.[1] ?? tested.server.policy.defaultRole;
  if (role === undefined) return isTurnedAway(trial, call, "forbidden", 403);
  const covered = scopes.flatMap((name) => oauth.scopes?.[name] ?? []);
  const isHeld = (cell: Cell): boolean =>
    Boolean(tested.roles.get(role)?.includes(cell)) &&
    (!oauth.scopes || covered.some((each) => each === cell || cell.split(":")[0] === each));
  const { needs, isMixed } = call.tool;
  const named = needs.filter((cell) => isMixed && cell.endsWith(`:${call.args.type}`));
  const isAllowed = isMixed && named.length === 0 ? needs.some(isHeld) : (isMixed ? named : needs).every(isHeld);
  return isAllowed ? isAdmitted(trial, call) : isTurnedAway(trial, call, "forbidden");
}

/** Roles are as the spec has them. The provider's account has no rows, so no real handler is run for it. */
async function prepared(trial: Trial, step: Step): Promise<Attempt> {
  const call = await trial.prepare({ ...step, actor: { ...step.actor, cells: undefined } });
  trial.rig.controls.handler = () => {
    throw new ToolError("conflict", "The suite stands in for the handler.");
  };
  return call;
}

function valuesOf({ roles }: WrittenOAuth): [value: string, role: string][] {
  return [roles?.map ?? []].flat().flatMap((map) => Object.entries(map));
}

function claimsOf(
  { account = "sub", roles }: WrittenOAuth,
  held: readonly string[],
  scopes: readonly string[],
): Values {
  return { ...(roles && { [roles.claim]: held }), [account]: SUBJECT, scope: scopes.join(" ") };
}
