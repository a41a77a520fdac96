import { ISSUER_FORM, isIssuer } from "../../runtime/policy/issuer.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { OAuthSpec } from "../language/oauth-spec.js";
import { readSetting } from "../language/source-spec.js";
import { checkSetting } from "./settings.js";

const AT = ["server", "http", "oauth"];

export function checkOAuth(draft: Draft, report: Reporter): void {
  const oauth = draft.spec.server?.http?.oauth;
  if (!oauth) return;
  checkAddresses(oauth, draft, report);
  checkRoleMap(oauth, draft, report);
  const known = [...(draft.claims?.byName.keys() ?? [])];
  for (const name of Object.keys(oauth.claims ?? {})) {
    const isLost = [name, `${name}?`].some((key) => report.isLost(["permissions", "claims", key]));
    if (!known.includes(name) && !isLost) report.atKey([...AT, "claims", name], "unknown-claim", { name, known });
  }
  for (const [scope, covered] of Object.entries(oauth.scopes ?? {})) {
    for (const [index, cell] of covered.entries()) {
      const name = cell.replace(/^\w+:?/, "");
      if (
        name === "" ||
        draft.resources.includes(name) ||
        report.isFlawed(["tools"]) ||
        report.isLost(["permissions", "resources"])
      )
        continue;
      report.atValue([...AT, "scopes", scope, index], "unknown-resource", { name, known: draft.resources });
    }
  }
}

function checkAddresses(oauth: OAuthSpec, draft: Draft, report: Reporter): void {
  for (const key of ["issuer", "audience"] as const) {
    const written = oauth[key];
    if (written === undefined) continue;
    const refuse = (problem: string, allowed: string) =>
      report.atValue([...AT, key], "bad-value", { owner: key, problem, allowed });
    const setting = checkSetting(written, [...AT, key], draft, report);
    if (setting?.spec.secret)
      refuse("is told to every client, so it cannot be a secret.", "a setting that is not secret");
    const literal = readSetting(written);
    if (key === "issuer" && typeof literal === "string" && !isIssuer(literal))
      refuse("is not a safe address.", ISSUER_FORM);
  }
}

function checkRoleMap({ roles }: OAuthSpec, { spec: { permissions } }: Draft, report: Reporter): void {
  if (
    !roles &&
    permissions?.defaultRole === undefined &&
    !report.isLost([...AT, "roles"]) &&
    !report.isLost(["permissions", "defaultRole"])
  ) {
    const meaning = "Without it or permissions.defaultRole, no token of the provider's has a role.";
    report.atKey(AT, "missing-key", { owner: "oauth", key: "roles", meaning });
  }
  const known = Object.keys(permissions?.roles ?? {});
  for (const [index, map] of [roles?.map ?? []].flat().entries()) {
    const path = [...AT, "roles", "map", ...(Array.isArray(roles?.map) ? [index] : [])];
    for (const [value, name] of Object.entries(map)) {
      if (!known.includes(name) && !report.isLost(["permissions", "roles", name]))
        report.atValue([...path, value], "unknown-role", { name, known });
    }
    // JavaScript puts such keys first, whatever their place in the spec.
    if (!Object.keys(map).some((value) => /^(0|[1-9]\d{0,9})$/.test(value)) || new Set(Object.values(map)).size < 2)
      continue;
    const allowed = 'a list with one entry in each item, such as [{ "20": admin }, { "10": rep }]';
    report.atKey(path, "bad-value", {
      owner: "map",
      problem: "cannot keep the order of keys that are whole numbers.",
      allowed,
    });
  }
}
