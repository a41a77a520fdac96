import type { Model } from "../model/model.js";
import { block, Code } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";

export const POLICY_FILE = "policy.ts";

export function emitPolicy({ policy }: Model, folder: string): OutputFile[] {
  const module = new Module(folder, POLICY_FILE);
  module.constant("policy", block({ ...policy, roles: new Code(block(policy.roles)) }), {
    type: module.type("Policy"),
  });
  return [module.print()];
}
