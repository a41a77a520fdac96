import type * as Type from "typebox/type";
import type { Static } from "typebox/type";
import type { Verb } from "../../runtime/definition/policy.js";
import { VERBS } from "../../runtime/policy/terms.js";
import { CELL, count, DURATION, either, fieldsSpec, flag, keys, NAME, named, setOf, text } from "./building-blocks.js";
import { labelSpec } from "./label-spec.js";
import { RuleSpec } from "./rule-spec.js";

function grant(verb: Verb): Type.TUnsafe<string | readonly string[]> {
  const all = text("Every resource.", { pattern: "^all$", patternErrorMessage: "all, or a list such as [ticket]" });
  return either(`The resources that the role may ${verb}: a list, or all.`, all, setOf("Some.", text("A resource.")));
}

export type RateSpec = Readonly<{ calls?: number; per?: string }>;

function rate(description: string): Type.TUnsafe<RateSpec> {
  return keys(description, { calls: count("How many.", 1), per: text("In how long.", DURATION) });
}

const SwitchSpec = keys(
  "A master switch. While it is off, nobody holds the cells that it guards.",
  {
    guards: either(
      "A verb, for its cell of every resource, or a list of cells.",
      text("A verb.", {
        pattern: `^(${VERBS.join("|")})$`,
        patternErrorMessage: "read, create, update or delete, or a list of cells such as [delete:ticket]",
      }),
      setOf("Cells.", text("Such as delete:ticket.", CELL), 1),
    ),
    default: flag("Whether the switch is on until the owner sets it. Default: false."),
    label: labelSpec("the switch"),
  },
  ["guards"],
);

export const PermissionsSpec = keys("Who may do what. Nothing is allowed by default.", {
  resources: setOf(
    "The matrix's rows. Default: every record that a tool touches, and what request tools need.",
    text("A resource.", NAME),
  ),
  claims: fieldsSpec("What is known of a caller, as fields: text, numbers, booleans or lists of those.", 1),
  roles: named(
    "The roles, by name.",
    NAME,
    keys("The cells that a role holds.", {
      read: grant("read"),
      create: grant("create"),
      update: grant("update"),
      delete: grant("delete"),
      label: labelSpec("the role"),
    }),
  ),
  defaultRole: text("The role of a new account or client, unless another is given."),
  rules: named("The rules on which rows and which arguments, by name.", NAME, RuleSpec),
  switches: named("The master switches, by name.", NAME, SwitchSpec),
  rateLimit: rate("Limits a pipe client's calls, and an account's HTTP requests. Default: 120 per 1m."),
  tokens: keys("The tokens that callers present.", {
    prefix: text("What each token begins with. Default: tw_.", {
      pattern: "^[A-Za-z][A-Za-z0-9_-]{0,11}$",
      patternErrorMessage: "a letter and then up to 11 letters, digits, _ or -",
    }),
    lifetimesDays: setOf("The lifetimes that a token may have. Default: [30, 90, 365].", count("Days.", 1, 36_500), 1),
    perAccount: count("The most tokens that an account holds. Default: 50.", 1),
    creations: rate("Limits how fast an account makes tokens. Default: 30 per 15m."),
  }),
});
export type PermissionsSpec = Static<typeof PermissionsSpec>;
