import fc from "fast-check";
import type { Values } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { refusedWith, resultOf } from "../oracle/model.js";
import { type Property, type Scenario, scenario } from "../property.js";
import { changedRows, isVisible, type RawRow, unruled } from "../rig/rows.js";
import { UNKNOWN_ID } from "../steps/field-values.js";
import { chosen } from "../steps/late.js";
import { stepsOf } from "../steps/steps.js";
import { isListing, naming, type Tested, type TestedTool } from "../tested.js";
import type { Observed } from "../trial.js";
import { readPages } from "./paging.js";

const A_STRANGERS_ROW = "a row or a cursor of another account";

export const ACCOUNTS: Property = {
  name: "Accounts",
  skippedIf: "No tool reaches an owned record, or gives a cursor over HTTP.",
  scenarios: (tested) =>
    tested.tools.flatMap((tool) => {
      if (!isListing(tool)) return reachesOwned(tested, tool) ? strangersId(tested, tool) : [];
      return tested.server.catalogue.http || reachesOwned(tested, tool) ? strangersCursor(tested, tool) : [];
    }),
  mustSee: (tested) =>
    tested.tools.some((tool) => findsRows(tool) && reachesOwned(tested, tool)) ? [A_STRANGERS_ROW] : [],
  hopesToSee: () => A_STRANGERS_ROW,
};

/** Whether its verb comes to rows that are stored already. */
export function findsRows(tool: TestedTool): boolean {
  return tool.takesKey || isListing(tool);
}

function reachesOwned({ records: all }: Tested, { records, input }: TestedTool): boolean {
  const referenced = Object.values(input.properties ?? {}).map(({ references }) => references);
  return all.some((record) => record.owned && (records.includes(record) || referenced.includes(record.name)));
}

/** The same call twice: with another account's id for each of the caller's own, and with an id that never was. */
function strangersId(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: fc.tuple(stepsOf(tested, tool), fc.nat(99)),
    async check(trial, [step, index]) {
      const call = await trial.prepare({ ...step, isLoose: false });
      const { args, account, before } = call;
      const mine = new Map(before.filter((row) => row.account === account).map((row) => [row.id, row]));
      const theirs = before.filter((row) => !row.isDeleted && !isVisible(row, unruled(call)) && !mine.has(row.id));
      if (tool.takesKey && tool.records.some(({ table }) => table)) {
        // A table's key may be a number, or several values, and so cannot be told among the arguments.
        const stranger = chosen(theirs, index, ({ record }) => tool.records.includes(record));
        if (!stranger) return;
        trial.saw(A_STRANGERS_ROW);
        const type = tool.isMixed ? stranger.record.name : undefined;
        return refusedWith(
          "not_found",
          await trial.call({ ...step, args: { ...(type && { type }), ...naming(tool, stranger) } }),
        );
      }
      const used = new Set<string>([UNKNOWN_ID]);
      const swapped = (idFor: (row: RawRow) => unknown): Values =>
        JSON.parse(JSON.stringify(args), (_, value) => {
          const row = typeof value === "string" ? mine.get(value) : undefined;
          const stranger = row && chosen(theirs, index, ({ record }) => record === row.record);
          if (stranger) used.add(String(stranger.id));
          return stranger ? idFor(stranger) : value;
        });
      // A handler's result may differ from call to call, as with a time or a new id.
      const told = ({ reply }: Observed): string =>
        reply.code === "ok" ? "ok" : [...used].reduce((text, id) => text.replaceAll(id, "ID"), reply.text);

      const forStranger = await trial.call({ ...step, args: swapped(({ id }) => id) });
      const touched = changedRows(before, forStranger.after)
        .flat()
        .find((row) => row && (row.account ?? account) !== account);
      demand(!touched, "no change to another account's row", touched?.values);
      if (used.size === 1) return;
      trial.saw(A_STRANGERS_ROW);
      await trial.reset();
      const forNobody = await trial.call({ ...step, args: swapped(() => UNKNOWN_ID) });
      demandEqual("the answer for an id that never was,", told(forNobody), told(forStranger));
    },
  });
}

function strangersCursor(tested: Tested, tool: TestedTool): Scenario {
  return scenario({
    values: stepsOf(tested, tool),
    async check(trial, step) {
      const mine = { ...step, actor: { ...step.actor, seat: 0 as const }, isLoose: false };
      const [first] = await readPages(trial, mine, 50);
      const args = { ...first?.args, limit: 1 };
      // Every pipe client acts for one account, so the stranger always comes with a token.
      const theirs = await trial.call({ ...mine, actor: { ...step.actor, seat: 1 }, args }, { transport: "http" });
      const cursor = resultOf(theirs).nextCursor;
      if (cursor === null) return;
      trial.saw(A_STRANGERS_ROW);
      refusedWith("invalid_arguments", await trial.call({ ...mine, args: { ...args, cursor } }));
    },
  });
}
