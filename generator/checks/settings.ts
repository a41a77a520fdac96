import { readSupplied } from "../../runtime/policy/requests.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Field } from "../language/field.js";
import { readSetting } from "../language/source-spec.js";
import type { Path } from "../load/tree.js";

/** Holds a literal or `$config.NAME` to the config, and gives the setting that it names. */
export function checkSetting(written: string, path: Path, { config }: Draft, report: Reporter): Field | undefined {
  const setting = readSetting(written);
  if (setting === undefined) {
    const fix = "Write $config.NAME, or begin with $$ for a dollar sign.";
    report.atValue(path, "bad-operand", { operand: written, problem: "means nothing here", fix });
  }
  if (typeof setting !== "object") return undefined;
  const name = setting.config;
  const field = config?.byName.get(name);
  const isLost = [name, `${name}?`].some((key) => report.isLost(["server", "config", key]));
  if (!field && !isLost) report.atValue(path, "unknown-setting", { name, known: [...(config?.byName.keys() ?? [])] });
  return field;
}

/** A URL that is written out must not have a password, since a spec is committed. */
export function checkUrl(written: string, path: Path, draft: Draft, report: Reporter): void {
  checkSetting(written, path, draft, report);
  if (hasPassword(written)) report.atKey(path, "written-credential", { owner: path.join(".") });
}

export function hasPassword(url: string): boolean {
  return URL.canParse(url) && (new URL(url).password !== "" || new URL(url).searchParams.has("password"));
}

/** Holds each `$word` in a value of `headers` or `send`, at any depth, to the config and the claims. */
export function checkSupplied(written: unknown, path: Path, draft: Draft, report: Reporter): void {
  if (typeof written === "object" && written !== null)
    for (const [key, inner] of Object.entries(written)) checkSupplied(inner, [...path, key], draft, report);
  if (typeof written !== "string") return;
  const value = readSupplied(written);
  if (value === undefined) {
    const fix = "Write $config.NAME, $account or $claims.NAME, or begin with $$ for a dollar sign.";
    report.atValue(path, "bad-operand", { operand: written, problem: "means nothing", fix });
  } else if (typeof value === "object" && "config" in value) checkSetting(written, path, draft, report);
  else if (
    typeof value === "object" &&
    "claim" in value &&
    !draft.claims?.byName.has(value.claim) &&
    !report.isFlawed(["permissions", "claims"])
  )
    report.atValue(path, "unknown-claim", { name: value.claim, known: [...(draft.claims?.byName.keys() ?? [])] });
}
