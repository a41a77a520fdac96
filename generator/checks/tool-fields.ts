import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { readFields } from "../language/field.js";
import { type DraftRecord, whyUnwritable } from "../language/record.js";
import { type DraftTool, writtenFields } from "../language/tool.js";
import { findField, isOpenScalar, isOpenText } from "./field-use.js";

/** The fields that a tool names in `fields`, `window` and `target`, and those that it would clear. */
export function checkToolFields({ tools, types }: Draft, report: Reporter): void {
  for (const tool of tools) {
    const { name, path, spec, verb, mixed } = tool;
    const [record] = tool.records;
    if (verb === "handler" && spec.target !== undefined) {
      const at = [...path, "target"];
      const none = { place: "input", owner: `the input of ${name}`, path: [...path, "input"] } as const;
      const field = findField(spec.target, { declared: tool.input ?? readFields({}, none, types) }, at, report);
      if (field) isOpenScalar(field, "the target in the audit log", at, report);
    }
    if (!record || mixed) continue;
    if (verb === "create" || verb === "update" || verb === "read") checkNamedFields(tool, verb, record, report);
    if (verb === "read") checkWindow(tool, record, report);
    const isSound = !report.isFlawed([...path, "fields"]) && !report.isFlawed(record.declared.path);
    if (
      verb === "update" &&
      spec.clearable &&
      isSound &&
      !writtenFields(tool, record).some((field) => field.optional)
    ) {
      report.atKey([...path, "clearable"], "nothing-to-clear", { tool: name });
    }
  }
}

function checkNamedFields(
  tool: DraftTool,
  verb: "create" | "update" | "read",
  record: DraftRecord,
  report: Reporter,
): void {
  for (const [index, name] of (tool.spec.fields ?? []).entries()) {
    const at = [...tool.path, "fields", index];
    const field = findField(name, record, at, report);
    const reason = field && verb !== "read" ? whyUnwritable(record, field, verb) : undefined;
    if (!reason) continue;
    report.atValue(at, "unfit-field", {
      field: name,
      use: `set by ${tool.name}`,
      reason,
      wanted: `only fields that ${verb} can set`,
    });
  }
}

function checkWindow({ path, spec }: DraftTool, record: DraftRecord, report: Reporter): void {
  if (spec.window === undefined) return;
  const at = [...path, "window"];
  const field = findField(spec.window, { declared: record.declared }, at, report);
  if (!field || !isOpenText(field, "a window", at, report)) return;
  if (spec.fields && !spec.fields.includes(field.name) && !report.isFlawed([...path, "fields"])) {
    const reason = "is not among the tool's fields";
    report.atValue(at, "unfit-field", {
      field: field.name,
      use: "a window",
      reason,
      wanted: "a field that the tool returns",
    });
  }
}
