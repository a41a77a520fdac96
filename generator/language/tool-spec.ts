import type { Static, TObject, TUnsafe } from "typebox/type";
import type { VerbName } from "../../runtime/policy/verbs.js";
import { mapValues } from "../model/schema-tree.js";
import { TOOL_VERBS, type VerbKeys } from "../verbs/all-verbs.js";
import { DURATION, keys, PROSE, text } from "./building-blocks.js";
import { ConfirmSpec } from "./confirm-spec.js";

const NAMING = {
  description: text("Tells the model what the tool does.", PROSE),
  title: text("What a client shows to people in place of the name.", PROSE),
};
const LIMITS = { confirm: ConfirmSpec, timeout: text("The time limit of a call. Default: the server's.", DURATION) };

export interface ToolSpec
  extends Readonly<Partial<Static<TObject<typeof NAMING & VerbKeys & typeof LIMITS>> & Record<VerbName, unknown>>> {}

export const ToolSpec: TUnsafe<ToolSpec> = keys(
  "A tool: a description and one verb.",
  {
    ...NAMING,
    ...mapValues(TOOL_VERBS, ({ schema }) => schema),
    ...(Object.assign({}, ...Object.values(TOOL_VERBS).map((verb) => verb.keys)) as object),
    ...LIMITS,
  },
  ["description"],
);
