import type { TProperties, TSchema } from "typebox/type";
import type { ListedTool } from "../../runtime/definition/catalogue.js";
import type { Needs } from "../../runtime/definition/policy.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Renames } from "../diff/renames.js";
import type { Module } from "../emit/module.js";
import type { Reason } from "../explain/explanation.js";
import type { SpecLines } from "../explain/spec-lines.js";
import type { Draft } from "../language/draft.js";
import type { DraftTool, RecordDemands } from "../language/tool.js";
import type { Model, RecordNames, ToolModel } from "../model/model.js";
import type { FileAt } from "../model/tool-model.js";

/**
 * All that the generator knows of one verb, in the order in which it asks. Start from `overRecords` or `DECLARED`.
 * `Options` is what the verb adds to the action of a tool's model.
 */
export interface VerbDescriptor<Keys extends TProperties = TProperties, Options extends object = object> {
  /** The schema of the verb's own key in a tool, and of the other keys that go with it. */
  readonly schema: TSchema;
  readonly keys: Keys;
  /** The records that it acts on, given the value of its own key. */
  actsOn?(written: unknown): RecordNames;
  needs(tool: DraftTool): Needs;
  /** The key that its needs come from, if not its own. */
  readonly needsKey?: string;
  /** What its tools need is no record, and is a row of the matrix by default. */
  readonly namesResources?: boolean;
  demands?(tool: DraftTool): RecordDemands;
  check(tool: DraftTool, report: Reporter, draft: Draft): void;
  /** Its own arguments and result fields share one object with the names that the spec chooses. */
  checkNames?(tool: DraftTool, report: Reporter): void;

  signature(tool: DraftTool): Pick<ToolModel, "input" | "output" | "target" | "external" | "eachOf">;
  /** `lineOf` gives `file:line`, from the spec's own folder. */
  options?(tool: DraftTool, fileAt: FileAt, lineOf: FileAt): Options;
  /** The columns of each index that it wants on its records. */
  indexes?(tool: DraftTool): (readonly string[])[];
  /** Its input as clients are told it, where that is more than the server enforces. */
  listedInput?(tool: DraftTool, input: Schema): Schema;
  /** Whether a secret argument may be sent as its mask. */
  readonly takesMasks?: boolean;
  /** Those that do not follow from its needs. */
  hints?(tool: DraftTool): Partial<ListedTool["annotations"]>;

  /** The arguments of the runtime's function for the verb, as code. It may add to the tool's module. */
  emit(tool: ToolModel<Options>, module: Module, model: Model): string[];

  /** What `explain` says of a tool, after its needs and its rows. */
  explain?(tool: ToolModel<Options>, lines: SpecLines): Reason[];
  /** Its result leaves a secret out, where others have the mask. */
  readonly omitsSecrets?: boolean;
  /** For `diff`: an old tool, pointing at records and fields under their new names. */
  renamed?(tool: ToolModel<Options>, renames: Renames): ToolModel<Options>;
  /** How a tool that kept this verb breaks its clients, beyond its input and output. */
  breaks?(was: Options, now: Options): string[];
  /** How a tool that now has this verb gives more access. */
  widens?(was: ToolModel, now: ToolModel<Options>): string[];
}
