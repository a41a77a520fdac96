import { ToolError } from "../../base/tool-error.js";
import type { Caller, Sender } from "../../core/caller.js";
import { PROVIDER_PREFIX } from "../../definition/identify.js";
import type { OAuthPolicy, Policy } from "../../definition/policy.js";
import { cellsOf } from "../../policy/roles.js";
import { coveredBy } from "../../policy/scopes.js";
import type { Values } from "../../schema/schema.js";
import { isValues, own } from "../../schema/schema.js";
import { printable } from "../../text/printable.js";

/** With the prefix, it fits an indexed column. */
const SUBJECT = /^\S(?:.{0,246}\S)?$/su;

/** Whom a verified token of the provider's names. */
export function senderOf({ account: claim }: OAuthPolicy, token: Values): Sender {
  const named = claimAt(token, claim);
  const subject = Number.isSafeInteger(named) ? String(named) : named;
  if (typeof subject !== "string" || !SUBJECT.test(subject) || printable(subject) !== subject)
    throw new ToolError("unauthorized", `This token has no valid claim ${claim}.`);
  return { name: PROVIDER_PREFIX + subject, account: PROVIDER_PREFIX + subject };
}

/** What that token may do. */
export function standingOf(
  policy: Policy,
  oauth: OAuthPolicy,
  token: Values,
): Pick<Caller, "role" | "cells" | "claims" | "credential"> {
  const held = oauth.roles ? textsIn(claimAt(token, oauth.roles.claim)) : [];
  const role = oauth.roles?.map.find(([value]) => held.includes(value))?.[1] ?? policy.defaultRole;
  if (role === undefined) throw new ToolError("forbidden", "Your sign-in gives no role on this server. Ask its owner.");
  const scopes = textsIn(token.scope ?? token.scp).flatMap((text) => text.split(" "));
  const [ofRole, covered] = [cellsOf(policy, role), oauth.scopes && coveredBy(oauth.scopes, scopes)];
  const claims = Object.entries(oauth.claims ?? {}).map(([ours, theirs]) => [ours, claimAt(token, theirs)]);
  return {
    role,
    cells: covered ? new Set([...ofRole].filter((cell) => covered.has(cell))) : ofRole,
    claims: Object.fromEntries(claims.filter(([, value]) => value !== undefined && value !== null)),
    // A refreshed token is the same caller, and another app of the same person is not.
    credential: textsIn(token.client_id ?? token.azp)[0],
  };
}

/** A dot leads into an object, unless it is part of a name, as in `https://example.org/roles`. */
function claimAt(holder: unknown, name: string): unknown {
  if (!isValues(holder)) return undefined;
  if (Object.hasOwn(holder, name)) return holder[name];
  for (let dot = name.lastIndexOf("."); dot > 0; dot = name.lastIndexOf(".", dot - 1)) {
    const found = claimAt(own(holder, name.slice(0, dot)), name.slice(dot + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

function textsIn(claim: unknown): string[] {
  return [claim].flat().flatMap((value) => (/^(string|number|boolean)$/.test(typeof value) ? String(value) : []));
}
