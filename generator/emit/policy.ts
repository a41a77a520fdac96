import type { Schema } from "../../runtime/schema/schema.js";
import type { Model } from "../model/model.js";
import { fieldsOf } from "../model/schema-tree.js";
import { block, Code, literal, propertyName } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";

export const POLICY_FILE = "policy.ts";

export function emitPolicy({ policy }: Model, folder: string): OutputFile[] {
  const module = new Module(folder, POLICY_FILE);
  const rules = policy.rules?.map((rule) => new Code(block(rule)));
  module.constant("policy", block({ ...policy, roles: new Code(block(policy.roles)), rules }), {
    type: module.type("Policy"),
  });
  if (policy.claims) {
    module.statement("");
    module.alias("Claims", claimsType(policy.claims));
  }
  return [module.print()];
}

/** Each is optional, since a claim that is missing or does not fit refuses no call by itself. */
function claimsType(claims: Schema): string {
  const typeOf = ({ type, items, enum: values }: Schema): string => {
    if (items) return `readonly (${typeOf(items)})[]`;
    return values?.map(literal).join(" | ") ?? (type === "integer" ? "number" : String(type));
  };
  return `{\n${[...fieldsOf(claims)].map(([name, claim]) => `readonly ${propertyName(name)}?: ${typeOf(claim)};`).join("\n")}\n}`;
}
