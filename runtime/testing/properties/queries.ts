import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import type { Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { bindingRules, rulesOnRows } from "../oracle/rules.js";
import type { Property } from "../property.js";
import { perTool } from "../property.js";
import { isVisible, rowKey } from "../rig/rows.js";
import type { Step } from "../steps/steps.js";
import { stepsOf } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { has } from "../tested.js";
import type { Observed, Trial } from "../trial.js";

const HIDDEN_ROWS = "a query beside rows that its caller cannot see";
const DELETED_ROWS = "a hidden row that it could delete, which a view may not allow";
const A_RESULT = "a result of a query";

export const QUERIES: Property = {
  name: "Queries",
  skippedIf: "No tool has `sql`.",
  scenarios: perTool(
    (tested, tool) => ({ values: fc.tuple(stepsOf(tested, tool), fc.boolean()), check: ignoresWhatIsHidden }),
    ({ sql }) => sql,
  ),
  mustSee: (tested) => [A_RESULT, ...(hidesFromQueries(tested) ? [HIDDEN_ROWS] : [])],
  hopesToSee: (tested) => (hidesFromQueries(tested) ? DELETED_ROWS : undefined),
};

function hidesFromQueries(tested: Tested): boolean {
  return tested.tools.some((tool) => tool.sql && hidesRows(tested, tool));
}

/** Whether some caller of the tool cannot see all rows of a record that it needs. */
export function hidesRows({ roles, rules }: Tested, { records }: TestedTool): boolean {
  const isRuled = (name: string) =>
    [...roles.keys()].some((role) => rulesOnRows(bindingRules(rules, role), name, "read").length > 0);
  return records.some(({ name, owned }) => owned || isRuled(name));
}

/** What a query gives must not depend on rows that its caller cannot see, nor on any secret. */
async function ignoresWhatIsHidden(trial: Trial, [step, isAboutSecrets]: [Step, boolean]): Promise<void> {
  const call = await trial.prepare(step);
  const [first, again] = [await trial.send(call), await trial.send(call)];
  const { tool, reply } = first;
  const rows = rowsIn(first);
  if (reply.code === "ok") trial.saw(A_RESULT);
  demand(rows.length <= (tool.maxRows ?? 100), `at most ${tool.maxRows ?? 100} rows`, reply.text);
  // The clock and chance may change a field by themselves.
  const unsteady = rowsIn(again).flatMap((row, at) =>
    Object.keys(row).filter((name) => !isDeepStrictEqual(row[name], rows[at]?.[name])),
  );
  const told = (outcome: Observed): unknown => [
    outcome.reply.code,
    ...rowsIn(outcome)
      .map((row) =>
        JSON.stringify(
          pick(
            row,
            Object.keys(row).filter((name) => !unsteady.includes(name)),
          ),
        ),
      )
      .sort(),
  ];

  const hidden = trial.rows.filter((row) => !isVisible(row, call));
  if (hidden.length > 0) {
    await trial.erase(hidden, `The ${hidden.length} rows that the caller cannot see are deleted.`);
    demandEqual(
      "the same result without the rows that the caller cannot see,",
      told(await trial.send(call)),
      told(first),
    );
    trial.saw(HIDDEN_ROWS);
    // While the query's own hidden rows are still there, the same result shows nothing.
    const left = new Set(trial.rows.map(rowKey));
    if (hidden.some((row) => tool.records.includes(row.record) && !left.has(rowKey(row)))) trial.saw(DELETED_ROWS);
  }
  if (!isAboutSecrets || reply.result?.truncated) return;
  const withSecrets = trial.rows.filter(({ record }) => has(record.fields, "secret"));
  for (const row of withSecrets) {
    const secrets = fieldsOf(row.record.fields).filter(
      ([name, { secret }]) => secret === true && trial.rig.canaries.has(own(row.values, name)),
    );
    await trial.overwrite(
      row,
      Object.fromEntries(
        secrets.map(([name, field]) => [name, trial.rig.canaries.mint(field, fc.constant(own(row.values, name)))]),
      ),
    );
  }
  if (withSecrets.length > 0)
    demandEqual("the same result with other secrets,", told(await trial.send(call)), told(first));
}

function rowsIn({ tool, reply: { result } }: Observed): Values[] {
  const isList = own(tool.output?.properties, "items") && own(tool.output?.properties, "truncated");
  return result === undefined ? [] : isList ? (result.items as Values[]) : [result];
}
