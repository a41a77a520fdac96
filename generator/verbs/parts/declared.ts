import type { Cell } from "../../../runtime/definition/policy.js";
import { findField, isOpenScalar } from "../../checks/field-use.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import { exposures } from "../../diff/secrets.js";
import { ANY_FIELD_NAME, CELL, either, fieldsSpec, flag, keys, setOf, text } from "../../language/building-blocks.js";
import type { Draft } from "../../language/draft.js";
import { readFields } from "../../language/field.js";
import type { DraftTool } from "../../language/tool.js";
import { objectOf, objectSchema } from "../../model/field-schema.js";
import type { VerbDescriptor } from "../descriptor.js";

const fieldsOrType = (what: string, more = "") =>
  either(`${what}: fields, or a name from types.${more}`, text(""), fieldsSpec("", 0, ANY_FIELD_NAME));

const KEYS = {
  input: fieldsOrType("The tool's arguments"),
  output: fieldsOrType("The tool's result", " Without it, the result is MCP content blocks."),
  needs: setOf("The cells that a caller must hold, if only [].", text("Such as read:ticket.", CELL)),
  external: flag("The handler calls other services: it gets context.fetch, and runs outside any transaction."),
  hints: keys("Overrides the hints that follow from the tool's needs.", {
    readOnlyHint: flag("The tool changes nothing."),
    destructiveHint: flag("The tool may overwrite or delete."),
    idempotentHint: flag("Repeating a call changes nothing more."),
    openWorldHint: flag("The tool reaches beyond the server."),
  }),
  target: text("The argument that names the call's target in the audit log."),
};

/** Most of a verb that acts on no record, so that each tool declares its own input, output and needs. */
export const DECLARED: Omit<VerbDescriptor<typeof KEYS>, "schema" | "options" | "emit" | "renamed"> = {
  keys: KEYS,
  needs: ({ spec }) => ({ needs: (spec.needs ?? []) as readonly Cell[] }),
  needsKey: "needs",
  check(tool, report, draft) {
    const { name, path, spec } = tool;
    if (!spec.needs && !report.isLost([...path, "needs"])) report.atKey(path, "missing-needs", { tool: name });
    checkTarget(tool, report, draft);
  },

  signature: ({ input, output, spec }) => ({
    input: input ? objectSchema(input, "incoming") : objectOf([]),
    output: output && objectSchema(output, "returned"),
    target: spec.target,
    external: spec.external || undefined,
  }),
  explain: ({ name, external }, lines) =>
    external ? [{ text: "calls other services", at: lines.at(["tools", name, "external"]) }] : [],
  widens: (was, now) => [
    ...(now.external && !was.external ? ["It is now external, and can call other services."] : []),
    // A record's own secrets are reported once, with the record.
    ...(was.action.of === undefined ? exposures(was.input, now.input, "input") : []),
    ...exposures(was.output ?? {}, now.output ?? {}, "output"),
  ],
};

export function checkTarget({ name, path, spec, input }: DraftTool, report: Reporter, { types }: Draft): void {
  if (spec.target === undefined) return;
  const at = [...path, "target"];
  const none = { place: "input", owner: `the input of ${name}`, path: [...path, "input"] } as const;
  const field = findField(spec.target, { declared: input ?? readFields({}, none, types) }, at, report);
  if (field) isOpenScalar(field, "the target in the audit log", at, report);
}
