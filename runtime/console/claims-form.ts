import type { Account } from "../access/accounts.js";
import type { ClaimChanges } from "../access/claims.js";
import { claimText, storedClaims, typedClaims } from "../access/claims.js";
import type { Client } from "../access/clients.js";
import type { Visit } from "../definition/console.js";
import type { Policy } from "../definition/policy.js";
import { fieldsOf, own } from "../schema/schema.js";
import { labelOf, valueLabel } from "./records/labels.js";

/** The controls for an account's or a client's claims. */
export function shownClaims({ claims: declared = {} }: Policy, holder: Account | Client, t: Visit["t"]): object[] {
  return fieldsOf(declared).map(([name, field]) => {
    const text = claimText(own(storedClaims(holder), name));
    const values = field.enum ?? (field.type === "boolean" ? [true, false] : undefined);
    const choices = values?.map((value) => ({
      value: String(value),
      label: valueLabel(field, value, t),
      isChosen: String(value) === text,
    }));
    return { name, label: labelOf(name, field, t), text, choices, isList: field.type === "array" };
  });
}

/** Only what the visitor changed, so that a page that is out of date brings no old claim back. Empty takes one away. */
export function sentClaims(policy: Policy, form: Visit["form"]): ClaimChanges {
  const changed = fieldsOf(policy.claims ?? {}).filter(([name]) => name in form && form[name] !== form[`_was:${name}`]);
  return typedClaims(
    policy,
    changed.map(([name]) => [name, form[name]?.trim() || undefined]),
  );
}
