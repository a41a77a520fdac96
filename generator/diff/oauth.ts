import type { OAuthPolicy, Policy } from "../../runtime/definition/policy.js";
import { coveredBy } from "../../runtime/policy/scopes.js";
import { settingText } from "../language/source-spec.js";
import { without } from "../model/without.js";
import type { DiffFinding } from "./finding.js";
import { breaking, widening } from "./finding.js";

const SUBJECT = "server.http.oauth";

/** Whom the provider's tokens let in, and as what. */
export function oauthChanges(before: Policy, after: Policy): DiffFinding[] {
  const [was, now] = [before.oauth, after.oauth];
  if (!was) return now ? [widening(SUBJECT, `Tokens from ${settingText(now.issuer)} are now taken.`)] : [];
  if (!now) return [breaking(SUBJECT, `Tokens from ${settingText(was.issuer)} are no longer taken.`)];
  const audienceOf = ({ audience }: OAuthPolicy): string => (audience ? settingText(audience) : "the endpoint's URL");
  const shared = Object.keys(now.claims ?? {}).filter((name) => was.claims && Object.hasOwn(was.claims, name));
  return [
    ...replaced(
      "issuer",
      settingText(was.issuer),
      settingText(now.issuer),
      "Its people take over the accounts of the same names.",
    ),
    ...replaced("audience", audienceOf(was), audienceOf(now), "Other tokens are taken."),
    ...replaced("account", was.account, now.account, "Callers get other accounts, and so other rows."),
    ...shared.flatMap((name) =>
      replaced(`claims.${name}`, was.claims?.[name], now.claims?.[name], "Rules see other values."),
    ),
    ...roleChanges(before, after),
    ...scopeChanges(before, after),
  ];
}

/** Such a change shuts some callers out, and lets others in. */
function replaced(key: string, was: string | undefined, now: string | undefined, effect: string): DiffFinding[] {
  const [subject, message] = [`${SUBJECT}.${key}`, `It was ${was}, and is now ${now}.`];
  return was === now ? [] : [breaking(subject, message), widening(subject, `${message} ${effect}`)];
}

function roleChanges(before: Policy, after: Policy): DiffFinding[] {
  const subject = `${SUBJECT}.roles`;
  const entries = ({ oauth, defaultRole }: Policy): string[] => [
    ...(oauth?.roles?.map ?? []).map(([held, role]) => `${role} for ${held} in ${oauth?.roles?.claim}`),
    ...(defaultRole === undefined ? [] : [`${defaultRole} for anyone else`]),
  ];
  const [was, now] = [entries(before), entries(after)];
  const [gone, added] = [without(was, now), without(now, was)];
  const isReordered = String(without(was, gone)) !== String(without(now, added));
  return [
    ...gone.map((entry) => breaking(subject, `There is no longer the role ${entry}.`)),
    ...added.map((entry) => widening(subject, `There is now the role ${entry}.`)),
    // Whoever loses an entry falls through to a later one, which may allow more.
    ...(isReordered || (gone.length > 0 && added.length === 0 && now.length > 0)
      ? [widening(subject, "Some tokens now match another entry first, and get its role.")]
      : []),
  ];
}

function scopeChanges(before: Policy, after: Policy): DiffFinding[] {
  const [subject, was, now] = [`${SUBJECT}.scopes`, before.oauth?.scopes, after.oauth?.scopes];
  if (!was) return now ? [breaking(subject, "A token now has only the cells that its scopes cover.")] : [];
  if (!now) return [widening(subject, "A token now has all of its role's cells, whatever its scopes.")];
  return [...new Set([was, now].flatMap(Object.keys))].flatMap((name) => {
    const [had, has] = [[...coveredBy(was, [name])], [...coveredBy(now, [name])]];
    const [lost, gained] = [without(had, has), without(has, had)];
    return [
      ...(lost.length > 0 ? [breaking(subject, `${name} no longer covers ${lost.join(", ")}.`)] : []),
      ...(gained.length > 0 ? [widening(subject, `${name} now covers ${gained.join(", ")}.`)] : []),
    ];
  });
}
