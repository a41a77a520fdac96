import { fieldsOf, pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { valuesUnder } from "../oracle/conditions.js";
import { offWhitelist } from "../oracle/html.js";
import { type Property, perTool } from "../property.js";
import { changedRows, findVisible, type RawRow, unruled } from "../rig/rows.js";
import { type Step, stepsOf } from "../steps/steps.js";
import { has, idNamed, isWriting, type TestedTool, touches } from "../tested.js";
import type { Trial } from "../trial.js";

const STORED_HTML = "HTML that was stored";

export const HTML: Property = {
  name: "HTML",
  skippedIf: "No tool writes a field with `html`.",
  scenarios: perTool(
    (tested, tool) => ({ values: stepsOf(tested, tool), share: 3, check: storesCleanHtml }),
    (tool) => isWriting(tool) && tool.cell !== "delete" && touches(tool, "html"),
  ),
  mustSee: ({ tools }) => (tools.some(takesHtml) ? [STORED_HTML] : []),
  hopesToSee: () => STORED_HTML,
};

export function takesHtml({ cell, input }: TestedTool): boolean {
  return cell !== undefined && has(input, "html");
}

async function storesCleanHtml(trial: Trial, step: Step): Promise<void> {
  const { before, after, input, account } = await trial.call(step);
  for (const [, row] of changedRows(before, after)) {
    if (!row || htmlOf(row).length === 0) continue;
    trial.saw(STORED_HTML);
    for (const html of htmlOf(row))
      demand(offWhitelist(html).length === 0, `no ${offWhitelist(html).join(", ")}`, html);
    if (step.tool.isHandWritten || step.tool.many || row.record.hooks) continue;

    const sent = fieldsOf(row.record.fields).flatMap(([name, field]) => (field.html || has(field, "html") ? name : []));
    const again = await trial.call({
      ...step,
      args: { ...input, ...pick(row.values, Object.keys(pick(input, sent))) },
    });
    if (again.reply.code === "conflict") continue;
    const stored = findVisible(
      again.after,
      row.record.name,
      idNamed(step.tool, again.reply.result ?? {}),
      unruled({ account }),
    );
    demandEqual("the same HTML again,", htmlOf(row), stored ? htmlOf(stored) : again.reply.text);
  }
}

function htmlOf({ record, values }: RawRow): string[] {
  return valuesUnder("html", record.fields, values).map(({ value }) => String(value));
}
