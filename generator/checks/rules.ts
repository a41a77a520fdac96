import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftEntry, DraftRule, DraftTest } from "../language/rule.js";
import { neededCells, resourceOf } from "../language/tool.js";
import { fieldSchema } from "../model/field-schema.js";
import { fieldsOf } from "../model/schema-tree.js";
import { findArgument, soundInput } from "./arguments.js";
import { hasExactlyOne } from "./exactly-one.js";
import { findField, isOpenScalar } from "./field-use.js";
import { checkOperand } from "./operands.js";

const USE = "tested by a rule";

export function checkRules(draft: Draft, report: Reporter): void {
  for (const rule of draft.rules) {
    const { path, spec } = rule;
    if (!hasExactlyOne(spec, ["rows", "arguments"], path, report)) continue;
    if (rule.rows && spec.tools) {
      const details = {
        key: "tools",
        owner: `${rule.name}, a rule on rows`,
        belongs: "rules on arguments; rows take on",
      };
      report.atKey([...path, "tools"], "misplaced-key", details);
    } else if (!spec.on && !spec.tools && !report.isFlawed(path)) {
      report.atKey(path, "idle-rule", { rule: rule.name, reason: "it has neither on nor tools" });
    }
    if (rule.rows) checkRows(rule, rule.rows, draft, report);
    if (rule.arguments) checkArguments(rule, rule.arguments, draft, report);
  }
}

function checkRows({ name, path, cells }: DraftRule, test: DraftTest, draft: Draft, report: Reporter): void {
  for (const resource of new Set(cells.map(resourceOf))) {
    const record = draft.records.get(resource);
    if (!record && !report.isLost(["records", resource]))
      report.atKey([...path, "on"], "idle-rule", {
        rule: name,
        reason: `${resource} is no record, and so has no rows`,
      });
    for (const entry of test.flat()) {
      const field = record && !report.isFlawed(entry.path) && findField(entry.key, record, entry.path, report);
      if (field && isOpenScalar(field, USE, entry.path, report) && !report.isFlawed(field.path))
        checkEntry(entry, fieldSchema(field, "incoming"), draft, report);
    }
  }
}

function checkArguments(rule: DraftRule, test: DraftTest, draft: Draft, report: Reporter): void {
  const { name, path, spec, cells } = rule;
  const known = draft.tools.map((tool) => tool.name);
  for (const [at, tool] of (spec.tools ?? []).entries()) {
    if (!known.includes(tool) && !report.isLost(["tools", tool]))
      report.atValue([...path, "tools", at], "unknown-tool", { name: tool, known });
  }
  const covered = draft.tools.filter(
    (tool) => spec.tools?.includes(tool.name) || neededCells(tool).some((cell) => cells.includes(cell)),
  );
  if (covered.length === 0 && !report.isFlawed(path) && !report.isFlawed(["tools"]))
    report.atKey([...path, "on"], "idle-rule", { rule: name, reason: "no tool needs any of its cells" });
  for (const tool of covered) {
    const input = soundInput(tool, report);
    for (const entry of test.flat()) {
      const argument =
        input && !report.isFlawed(entry.path) && findArgument(entry.key, input, tool, entry.path, report);
      if (argument) checkEntry(entry, argument, draft, report);
    }
  }
  for (const tool of report.isFlawed(path) ? [] : draft.tools.filter((each) => !covered.includes(each))) {
    const cell = neededCells(tool).find((each) =>
      covered.some((other) => spec.tools?.includes(other.name) && neededCells(other).includes(each)),
    );
    const input = cell && soundInput(tool, report);
    // A tool that cannot take the argument is no way around the rule, unless code of its own could set it.
    const isWayAround =
      input && (!tool.of || test.flat().some(({ key }) => fieldsOf(input).has(key.split(".")[0] ?? "")));
    if (isWayAround) report.atKey([...path, "tools"], "rule-leaves-out", { rule: name, tool: tool.name, cell });
  }
}

function checkEntry(
  { key, path, operator, isEquality, operands }: DraftEntry,
  subject: Schema,
  draft: Draft,
  report: Reporter,
): void {
  const isBound = operator === "atLeast" || operator === "atMost";
  const reason = subject.html
    ? "is HTML, which cleaning changes"
    : isBound && subject.type === "boolean" && "is a boolean";
  if (reason)
    report.atKey(path, "unfit-field", {
      field: key,
      use: USE,
      reason,
      wanted: "another field, or test it for equality",
    });
  else
    for (const operand of operands)
      checkOperand(operand, subject, isBound || isEquality ? "alone" : "among", draft, report);
}
