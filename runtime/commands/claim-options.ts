import type { ClaimChanges } from "../access/claims.js";
import { typedClaims } from "../access/claims.js";
import { ToolError } from "../base/tool-error.js";
import type { Invocation } from "../definition/extension.js";
import type { Policy } from "../definition/policy.js";

export const CLAIM_OPTION = {
  flags: "--claim <name=value>",
  description: "set a claim; a list is JSON; may be repeated",
  repeats: true,
} as const;

export const UNSET_OPTION = {
  flags: "--unset <name>",
  description: "take a claim away; may be repeated",
  repeats: true,
} as const;

/** What `--claim` and `--unset` ask for, if either was given. */
export function claimOptions(policy: Policy, { claim, unset }: Invocation["options"]): ClaimChanges | undefined {
  if (claim === undefined && unset === undefined) return undefined;
  const [set = [], gone = []]: string[][] = [claim, unset].map((values) => JSON.parse(values ?? "[]"));
  const pairs = set.map((pair) => {
    const at = pair.indexOf("=");
    if (at > 0) return [pair.slice(0, at), pair.slice(at + 1)] as const;
    throw new ToolError("invalid_arguments", "--claim takes a name and a value, as in --claim team=north.");
  });
  return typedClaims(policy, [...gone.map((name) => [name] as const), ...pairs]);
}
