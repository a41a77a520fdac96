// All that generated code, handlers, hooks and extensions may import. Whatever is exported here is kept for good.

export type { Static } from "typebox/type";
export * as Type from "typebox/type";
export { verbs } from "./actions/verbs.js";
export { isPublicAddress } from "./base/public-address.js";
export { type ErrorCode, FieldError, ToolError } from "./base/tool-error.js";
export { runCommandLine } from "./command-line/command-line.js";
export { runFrontEnd } from "./command-line/stdio.js";
export type { Catalogue } from "./definition/catalogue.js";
export type { Answer, ConsoleExtension, ConsolePage, Visit } from "./definition/console.js";
export type { Command, Extension, ExtensionContext, Job, Migration, Transaction } from "./definition/extension.js";
export type { Content, Page, RecordAccess, ToolHandler } from "./definition/handler.js";
export type { Identify, Identity } from "./definition/identify.js";
export type { Policy } from "./definition/policy.js";
export { definePrompt, type Prompt, type PromptMessage } from "./definition/prompt.js";
export { defineRecord, type RecordDefinition, type WriteHook } from "./definition/record.js";
export type { Records, Stored } from "./definition/records.js";
export type { Resource } from "./definition/resource.js";
export { defineServer, type ServerDefinition } from "./definition/server.js";
export type * from "./definition/test-support.js";
export { defineTool, type Tool } from "./definition/tool.js";
export { type OpenServer, openServer } from "./host/open-server.js";
export { MapOf } from "./schema/map-of.js";
export { Nullable } from "./schema/nullable.js";
