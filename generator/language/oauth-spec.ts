import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import type { TextForm } from "./building-blocks.js";
import { either, keys, NAME, named, PROSE, setOf, text } from "./building-blocks.js";

const CLAIM: TextForm = {
  pattern: "^\\S+$",
  patternErrorMessage: "the name of a claim, such as groups or realm_access.roles",
};
const SCOPE: TextForm = {
  pattern: "^(?!__proto__$)[!#-\\[\\]-~]+$",
  patternErrorMessage: "a scope such as crm:read, in ASCII without spaces, quotes or backslashes",
};
const COVERED: TextForm = {
  pattern: "^(read|create|update|delete)(:\\S+)?$",
  patternErrorMessage: "read, create, update or delete, or a cell such as read:ticket",
};

const RoleMap = named("The role for each value.", PROSE, text("A role."), { minProperties: 1 });

export const OAuthSpec = keys(
  "Takes the access tokens of the company's OAuth provider, beside the server's own tokens.",
  {
    issuer: text("The provider's issuer URL, or $config.NAME.", PROSE),
    audience: text("What a token's aud must hold, or $config.NAME. Default: the endpoint's public URL.", PROSE),
    account: text("The claim that names the account. Default: sub.", CLAIM),
    roles: keys(
      "Gives a role by a claim. A token that matches no entry has defaultRole.",
      {
        claim: text("The claim, which is a value or a list of values.", CLAIM),
        map: either(
          "The role for each value, or a list of such maps. The first entry that the claim holds counts.",
          RoleMap,
          Type.Array(RoleMap, { minItems: 1 }),
        ),
      },
      ["claim", "map"],
    ),
    claims: named(
      "The provider's claim for each of permissions.claims. Default: the same name.",
      NAME,
      text("A claim.", CLAIM),
    ),
    scopes: named(
      "Limits a token to those cells of its role that its scopes cover.",
      SCOPE,
      setOf("What the scope covers.", text("A verb, for its cell of every resource, or a cell.", COVERED), 1),
      { minProperties: 1 },
    ),
  },
  ["issuer"],
);
export type OAuthSpec = Static<typeof OAuthSpec>;
