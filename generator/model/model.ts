import type { Catalogue } from "../../runtime/definition/catalogue.js";
import type { Filter } from "../../runtime/definition/filter.js";
import type { Policy } from "../../runtime/definition/policy.js";
import type { RecordDefinition } from "../../runtime/definition/record.js";
import type { Tool } from "../../runtime/definition/tool.js";
import type { Schema } from "../../runtime/schema/schema.js";

/** A checked spec as frozen, plain data, with every default filled in. Emitters read nothing else. */
export interface Model {
  /** Holds the tools as `tools/list` publishes them, in the order of `tools`. */
  readonly catalogue: Catalogue;
  readonly policy: Policy;
  /** Each comes after the types that it uses. Fields hold a type's schema in full, and not its name. */
  readonly types: readonly { readonly name: string; readonly schema: Schema }[];
  readonly config?: Schema;
  readonly records: readonly RecordModel[];
  readonly tools: readonly ToolModel[];
  /** An absolute path, like every file in the model. */
  readonly extension?: string;
}

export interface RecordModel extends Omit<RecordDefinition, "hooks"> {
  readonly hooks?: string;
}

export interface ToolModel extends Omit<Tool, "handler"> {
  readonly action: Action;
}

/** One record, or a list of them for a tool that has a `type` argument. */
export type Subject = string | readonly string[];

export type Action =
  | { readonly verb: "create" | "update"; readonly of: string }
  | { readonly verb: "delete" | "search"; readonly of: Subject }
  | { readonly verb: "read"; readonly of: Subject; readonly window?: string }
  | {
      readonly verb: "list";
      readonly of: Subject;
      /** A field's name, with `-` before it for descending order. */
      readonly order: string;
      readonly filters: Readonly<Record<string, Filter>>;
    }
  | { readonly verb: "handler"; readonly file: string };
