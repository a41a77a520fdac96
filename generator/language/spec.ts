import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import { fieldsSpec, keys, NAME, named, RECORD_NAME, type TextForm } from "./building-blocks.js";
import { DEFINITIONS } from "./field-spec.js";
import { PermissionsSpec } from "./permissions-spec.js";
import { RecordSpec } from "./record-spec.js";
import { PromptSpec, ResourceSpec } from "./resource-spec.js";
import { ServerSpec } from "./server-spec.js";
import { ServiceSpec } from "./service-spec.js";
import { SourceSpec } from "./source-spec.js";
import { ToolSpec } from "./tool-spec.js";

export const SPEC_VERSION = 1;

export const TOOL_NAME: TextForm = {
  pattern: "^[a-z][a-z0-9_]{0,39}$",
  patternErrorMessage: "a lower-case letter and then up to 39 lower-case letters, digits or _, as every client accepts",
};

/** A longer name than every client accepts gets a warning. The audit log has room for 60 characters. */
const LONG_TOOL_NAME: TextForm = {
  pattern: "^[a-z][a-z0-9_]{0,59}$",
  patternErrorMessage: "a lower-case letter and then up to 59 lower-case letters, digits or _",
};

const TOP_LEVEL = {
  specVersion: Type.Integer({ description: `The version of the spec language, which is ${SPEC_VERSION}.` }),
  server: ServerSpec,
  sources: named("Databases that already exist, by name.", NAME, SourceSpec),
  services: named("HTTP APIs that already exist, by name.", NAME, ServiceSpec),
  types: named("Maps of fields that other fields can use as their type.", RECORD_NAME, fieldsSpec("A type.", 1)),
  records: named("What the server stores, by name.", RECORD_NAME, RecordSpec),
  tools: named("What clients can call, by name.", LONG_TOOL_NAME, ToolSpec, { minProperties: 1 }),
  resources: named("What clients can read by a URI, by name.", NAME, ResourceSpec),
  prompts: named("Messages that a user can pick in their client, by name.", NAME, PromptSpec),
  permissions: PermissionsSpec,
};

export const SECTIONS: readonly string[] = Object.keys(TOP_LEVEL);

const MergedSpec = keys("A Toolwright spec.", TOP_LEVEL, ["specVersion", "server", "tools"]);

/** The JSON Schema of a whole spec, once its files are merged. */
export const Spec: object = { ...MergedSpec, definitions: DEFINITIONS };
export type Spec = Static<typeof MergedSpec>;
