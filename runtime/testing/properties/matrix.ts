import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import fc from "fast-check";
import { demand, demandEqual } from "../mismatch.js";
import { isAllowed } from "../oracle/matrix.js";
import { refusedWith } from "../oracle/model.js";
import { type Property, perTool } from "../property.js";
import type { Actor } from "../rig/owner.js";
import { stepsOf } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { A_REFUSED_CALL, AN_ALLOWED_CALL, type Attempt, type Trial } from "../trial.js";

export const MATRIX: Property = {
  name: "Matrix",
  scenarios: perTool((tested, tool) => ({
    values: fc.tuple(stepsOf(tested, tool), fc.subarray([...tested.cells]), fc.subarray(Object.keys(tested.switches))),
    share: 0.2,
    async check(trial, [step, cells, off]) {
      const random = { ...step.actor, cells, off };
      for (const actor of [...decisiveActors(tested, tool, step.actor), random]) {
        trial.retell();
        const outcome = await trial.call({ ...step, actor });
        if (!isAllowed(tool, outcome.input.type, outcome.usable)) {
          demand(!outcome.handled, "forbidden, before the handler runs", outcome.reply.text);
          refusedWith("forbidden", outcome);
        } else demand(outcome.handled, "that the matrix allows the call", outcome.reply.text);
        if (actor === random && trial.channel.wire) await listsItsTools(trial, outcome);
        await trial.reset();
      }
    },
  })),
  mustSee: ({ tools }) => [AN_ALLOWED_CALL, ...(tools.some(({ needs }) => needs.length > 0) ? [A_REFUSED_CALL] : [])],
};

/** Every role, each switch off, just the tool's cells, and every cell but one of them. */
function decisiveActors({ roles, cells, switches }: Tested, { needs }: TestedTool, { seat, role }: Actor): Actor[] {
  return [
    ...[...roles.keys()].map((name) => ({ seat, role: name })),
    ...Object.keys(switches).map((name) => ({ seat, role, cells: needs, off: [name] })),
    { seat, role, cells: needs },
    ...needs.map((lacking) => ({ seat, role, cells: cells.filter((cell) => cell !== lacking) })),
  ];
}

async function listsItsTools({ rig }: Trial, { channel, actor, token, usable }: Attempt): Promise<void> {
  const client = await rig.wires.client({ channel, seat: actor.seat, token });
  const shown = rig.tested.tools.filter((tool) => channel.transport === "pipe" || isAllowed(tool, undefined, usable));
  const { tools } = await client.request(
    { method: "tools/list" },
    ...((channel.wire?.sdk === "1.x" ? [ListToolsResultSchema] : []) as []),
  );
  const [expected, listed] = [shown, tools].map((all) => all.map(({ name }) => name));
  demandEqual(
    "the tools",
    rig.tested.server.catalogue.isSearched ? ["find_tools", "call_read_tool", "call_tool"] : expected,
    listed,
  );
}
