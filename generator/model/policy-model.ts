import type { Cell, OAuthPolicy, Policy, Rate, Verb } from "../../runtime/definition/policy.js";
import { VERBS } from "../../runtime/policy/terms.js";
import type { Draft } from "../language/draft.js";
import { milliseconds } from "../language/duration.js";
import { labelModel } from "../language/label-spec.js";
import type { RateSpec } from "../language/permissions-spec.js";
import { readSetting } from "../language/source-spec.js";
import { defined } from "./defined.js";
import { objectSchema } from "./field-schema.js";
import { ruleModel } from "./rule-model.js";

export function policyModel(draft: Draft): Policy {
  const { roles = {}, defaultRole, switches = {}, rateLimit, tokens = {} } = draft.spec.permissions ?? {};
  const guarded = Object.entries(switches).map(([name, { guards, default: isOn = false, label }]) => {
    const held = cellsNamed(draft, [guards ?? []].flat());
    return [name, defined({ guards: held, default: isOn, label: labelModel(label) })] as const;
  });
  const labelled = Object.entries(roles).flatMap(([name, { label }]) => (label ? [[name, labelModel(label)]] : []));
  return defined({
    resources: draft.resources,
    roles: Object.fromEntries(roleCells(draft)),
    roleLabels: labelled.length > 0 ? Object.fromEntries(labelled) : undefined,
    defaultRole,
    switches: Object.fromEntries(guarded),
    claims: draft.claims && objectSchema(draft.claims, "incoming"),
    rules: draft.rules.length > 0 ? draft.rules.map(ruleModel) : undefined,
    oauth: oauthModel(draft),
    rateLimit: rate(rateLimit, 120, "1m"),
    tokens: {
      prefix: tokens.prefix ?? "tw_",
      lifetimesDays: tokens.lifetimesDays ?? [30, 90, 365],
      perAccount: tokens.perAccount ?? 50,
      creations: rate(tokens.creations, 30, "15m"),
    },
  });
}

function oauthModel(draft: Draft): OAuthPolicy | undefined {
  const written = draft.spec.server?.http?.oauth;
  if (!written) return undefined;
  const { issuer = "", audience, account = "sub", roles, claims, scopes } = written;
  const ours = draft.claims && [...draft.claims.byName.keys()];
  return defined({
    issuer: readSetting(issuer) ?? issuer,
    audience: audience && readSetting(audience),
    account,
    roles: roles && { claim: roles.claim ?? "", map: [roles.map ?? []].flat().flatMap((map) => Object.entries(map)) },
    claims:
      ours &&
      Object.fromEntries(
        ours.map((name) => [name, claims && Object.hasOwn(claims, name) ? String(claims[name]) : name]),
      ),
    scopes:
      scopes && Object.fromEntries(Object.entries(scopes).map(([name, covered]) => [name, cellsNamed(draft, covered)])),
  });
}

/** A verb stands for its cell of every resource. */
function cellsNamed(draft: Draft, names: readonly string[]): Cell[] {
  return cellsWhere(draft, (verb, resource) => names.includes(verb) || names.includes(`${verb}:${resource}`));
}

export function roleCells(draft: Draft): [role: string, cells: Cell[]][] {
  return Object.entries(draft.spec.permissions?.roles ?? {}).map(([name, role]) => {
    const listed = new Map(VERBS.map((verb) => [verb, new Set([role[verb]].flat())]));
    return [name, cellsWhere(draft, (verb, resource) => role[verb] === "all" || listed.get(verb)?.has(resource))];
  });
}

/** In the matrix's order, whatever the order in which the spec names them. */
function cellsWhere({ resources }: Draft, test: (verb: Verb, resource: string) => boolean | undefined): Cell[] {
  return resources.flatMap((resource) =>
    VERBS.filter((verb) => test(verb, resource)).map((verb): Cell => `${verb}:${resource}`),
  );
}

function rate(written: RateSpec | undefined, calls: number, per: string): Rate {
  return { calls: written?.calls ?? calls, perMs: milliseconds(written?.per ?? per) };
}
