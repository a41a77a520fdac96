import type { Catalogue } from "../../runtime/definition/catalogue.js";
import type { Policy } from "../../runtime/definition/policy.js";
import type { Prompt } from "../../runtime/definition/prompt.js";
import type { RecordDefinition } from "../../runtime/definition/record.js";
import type { Resource } from "../../runtime/definition/resource.js";
import type { ServiceDefinition } from "../../runtime/definition/service.js";
import type { SourceDefinition } from "../../runtime/definition/source.js";
import type { Tool } from "../../runtime/definition/tool.js";
import type { VerbName } from "../../runtime/policy/verbs.js";
import type { Schema } from "../../runtime/schema/schema.js";

/** A checked spec as frozen, plain data, with every default filled in. Emitters read nothing else. */
export interface Model {
  /** Holds the tools as `tools/list` publishes them, in the order of `tools`. */
  readonly catalogue: Catalogue;
  readonly policy: Policy;
  /** Each comes after the types that it uses. Fields hold a type's schema in full, and not its name. */
  readonly types: readonly { readonly name: string; readonly schema: Schema }[];
  readonly config?: Schema;
  readonly sources?: Readonly<Record<string, SourceDefinition>>;
  readonly services?: Readonly<Record<string, ServiceDefinition>>;
  readonly records: readonly RecordModel[];
  readonly tools: readonly ToolModel[];
  readonly resources?: readonly Resource[];
  readonly prompts?: readonly PromptModel[];
  /** The files whose content is in those two, for whoever watches the spec. */
  readonly embeddedFiles?: readonly string[];
  /** The spec's file or folder, and what it says as plain data. The conformance test points to it. */
  readonly source: { readonly path: string; readonly data: unknown };
  /** An absolute path, like every file in the model. */
  readonly extension?: string;
}

export interface PromptModel extends Omit<Prompt, "handler"> {
  readonly handler?: string;
}

export interface RecordModel extends Omit<RecordDefinition, "hooks"> {
  readonly hooks?: string;
}

export interface ToolModel<Options extends object = object> extends Omit<Tool, "handler"> {
  readonly action: ActionModel & Options;
}

/** One record, or a list of them for a tool that has a `type` argument. */
export type RecordNames = string | readonly string[];

/** What a tool does. Its verb's descriptor adds the options. */
export interface ActionModel {
  readonly verb: VerbName;
  /** Unset if it acts on no record. */
  readonly of?: RecordNames;
  /** The hand-written file that does the work. Its stub is the template that has the verb's name. */
  readonly file?: string;
}
