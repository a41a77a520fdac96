import fc from "fast-check";
import { fieldsOf, isValues, own, type Schema } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { demand } from "../mismatch.js";
import { modelled } from "../oracle/model.js";
import { formFor } from "../oracle/view.js";
import { type Property, type Scenario, scenario } from "../property.js";
import { overflowing } from "../rig/plant-rows.js";
import { isVisible } from "../rig/rows.js";
import { stepsOf, writesNear } from "../steps/steps.js";
import { has, naming, type Tested, type TestedTool } from "../tested.js";
import { AN_ALLOWED_CALL, type Attempt, type Trial } from "../trial.js";

const A_CUT_TEXT = "a text that was cut";

export const CLIPPING: Property = {
  name: "Clipping",
  skippedIf: "No result has a field with `clip`.",
  scenarios: (tested) => tested.tools.filter(({ output }) => has(output, "clip")).map((tool) => cuts(tested, tool)),
  mustSee: (tested) => (tested.tools.some(canOverflow) ? [A_CUT_TEXT] : [AN_ALLOWED_CALL]),
  hopesToSee: () => A_CUT_TEXT,
};

function cuts(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: fc.tuple(writesNear(tested, tool, 2), stepsOf(tested, tool)),
    share: tool.isHandWritten ? 4 : 0.5,
    async check(trial, [writes, step]) {
      for (const write of writes) await trial.call(write);
      const call = await trial.prepare(step);
      await isCutRight(trial, call);
      const args = ofLongestRow(call);
      if (args) await isCutRight(trial, await trial.prepare({ ...step, args }));
    },
  });
}

/** Whether the suite's rows, or an extension's, should hold a text that this tool cuts. */
function canOverflow({ returns, records, output }: TestedTool): boolean {
  const long = records.flatMap(({ fields, hooks }) => (hooks ? [] : overflowing(fields)));
  return (
    (returns === "row" || returns === "items") && long.some(([name]) => JSON.stringify(output).includes(`"${name}":`))
  );
}

/** Arguments that are sure to show the caller's longest row. */
function ofLongestRow({ tool, before, ...viewer }: Attempt): object | undefined {
  if (tool.returns === "items") return { limit: tool.input.properties?.limit?.maximum };
  const size = (values: object): number => Object.values(values).reduce((sum, value) => sum + (value.length ?? 0), 0);
  const [row] = before
    .filter((each) => tool.records.includes(each.record) && isVisible(each, viewer))
    .sort((a, b) => size(b.values) - size(a.values));
  if (!row || tool.returns !== "row") return undefined;
  return { type: tool.isMixed ? row.record.name : undefined, ...naming(tool, row) };
}

async function isCutRight(trial: Trial, call: Attempt): Promise<void> {
  const { reply, handled } = await modelled(trial, call);
  const walk = (schema: Schema, shown: unknown, whole: unknown, clip?: number): void => {
    if (Array.isArray(shown)) {
      for (const [index, item] of shown.entries()) walk(schema.items ?? {}, item, (whole as unknown[])[index], clip);
    } else if (isValues(shown) && isValues(whole)) {
      for (const [name, field] of fieldsOf(formFor(schema, String(shown.type))))
        walk(field, own(shown, name), own(whole, name), field.clip);
    } else if (typeof shown === "string" && clip !== undefined && shown !== MASK) {
      demand(shown === [...String(whole)].slice(0, clip).join(""), `the first ${clip} code points`, shown);
      if (shown === whole) return;
      demand(reply.text.includes('"truncated":true'), "truncated: true", reply.text);
      trial.saw(A_CUT_TEXT);
    }
  };
  walk(call.tool.output ?? {}, reply.result, handled?.returned);
}
