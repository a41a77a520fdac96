import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import { fieldsSpec, keys, NAME, named, RECORD_NAME, type TextForm } from "./building-blocks.js";
import { DEFINITIONS } from "./field-spec.js";
import { PermissionsSpec } from "./permissions-spec.js";
import { RecordSpec } from "./record-spec.js";
import { ServerSpec } from "./server-spec.js";
import { ServiceSpec } from "./service-spec.js";
import { SourceSpec } from "./source-spec.js";
import { ToolSpec } from "./tool-spec.js";

export const SPEC_VERSION = 1;

export const TOOL_NAME: TextForm = {
  pattern: "^[a-z][a-z0-9_]{0,39}$",
  patternErrorMessage: "a lower-case letter and then up to 39 lower-case letters, digits or _, as every client accepts",
};

const TOP_LEVEL = {
  specVersion: Type.Integer({ description: `The version of the spec language, which is ${SPEC_VERSION}.` }),
  server: ServerSpec,
  sources: named("Databases that already exist, by name.", NAME, SourceSpec),
  services: named("HTTP APIs that already exist, by name.", NAME, ServiceSpec),
  types: named("Maps of fields that other fields can use as their type.", RECORD_NAME, fieldsSpec("A type.", 1)),
  records: named("What the server stores, by name.", RECORD_NAME, RecordSpec),
  tools: named("What clients can call, by name.", TOOL_NAME, ToolSpec, { minProperties: 1 }),
  permissions: PermissionsSpec,
};

export const SECTIONS: readonly string[] = Object.keys(TOP_LEVEL);

const MergedSpec = keys("A Toolwright spec.", TOP_LEVEL, ["specVersion", "server", "tools"]);

/** The JSON Schema of a whole spec, once its files are merged. */
export const Spec: object = { ...MergedSpec, definitions: DEFINITIONS };
export type Spec = Static<typeof MergedSpec>;
