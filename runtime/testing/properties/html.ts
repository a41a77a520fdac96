import { pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { valuesUnder } from "../oracle/conditions.js";
import { offWhitelist } from "../oracle/html.js";
import { type Property, scenario } from "../property.js";
import { changedRows, findVisible, type RawRow } from "../rig/rows.js";
import { stepsOf } from "../steps/steps.js";
import { has, isWriting, touches } from "../tested.js";

const STORED_HTML = "HTML that was stored";

export const HTML: Property = {
  name: "HTML",
  skippedIf: "No tool writes a field with `html`.",
  scenarios: (tested) =>
    tested.tools
      .filter((tool) => isWriting(tool) && tool.verb !== "delete" && touches(tool, "html"))
      .map((tool) =>
        scenario({
          values: stepsOf(tested, tool),
          share: 3,
          async check(trial, step) {
            const { before, after, input, account } = await trial.call(step);
            for (const [, row] of changedRows(before, after)) {
              if (!row || htmlOf(row).length === 0) continue;
              trial.saw(STORED_HTML);
              for (const html of htmlOf(row))
                demand(offWhitelist(html).length === 0, `no ${offWhitelist(html).join(", ")}`, html);
              if (tool.verb === "handler" || row.record.hooks) continue;

              const sent = Object.keys(input).filter((name) =>
                has({ properties: pick(row.record.fields.properties ?? {}, [name]) as never }, "html"),
              );
              const again = await trial.call({ ...step, args: { ...input, ...pick(row.values, sent) } });
              const rewritten = findVisible(
                again.after,
                row.record.name,
                again.reply.result?.[row.record.key],
                account,
              );
              if (again.reply.code !== "conflict")
                demandEqual(htmlOf(row), rewritten ? htmlOf(rewritten) : again.reply.text);
            }
          },
        }),
      ),
  mustSee: ({ tested }) =>
    tested.tools.some((tool) => tool.verb !== "handler" && isWriting(tool) && has(tool.input, "html"))
      ? [STORED_HTML]
      : [],
  hopesToSee: STORED_HTML,
};

function htmlOf({ record, values }: RawRow): string[] {
  return valuesUnder("html", record.fields, values).map(({ value }) => String(value));
}
