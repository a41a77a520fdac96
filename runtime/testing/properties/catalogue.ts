import type { Values } from "../../schema/schema.js";
import { demand } from "../mismatch.js";
import { isAllowed } from "../oracle/matrix.js";
import { refusedWith, resultOf } from "../oracle/model.js";
import type { Property } from "../property.js";
import { perTool } from "../property.js";
import type { Step } from "../steps/steps.js";
import { anyone, stepsOf } from "../steps/steps.js";
import type { Observed, Trial } from "../trial.js";
import { leavesOneEntry } from "./audit.js";

const FOUND = "a tool that was found";

export const CATALOGUE: Property = {
  name: "Catalogue",
  skippedIf: "The catalogue is not searched.",
  scenarios: (tested) =>
    perTool<Step>(
      (_, tool) => ({ values: stepsOf(tested, tool, anyone), share: 0.2, check: isFoundAndCalled }),
      () => tested.server.catalogue.isSearched,
    )(tested),
  mustSee: () => [FOUND],
};

async function isFoundAndCalled(trial: Trial, step: Step): Promise<void> {
  const { tools, server } = trial.rig.tested;
  const { tool } = step;
  const through = async (name: string, args: (own: Values) => Values): Promise<Observed> => {
    const call = await trial.prepare({ ...step, isAtOnce: false });
    return trial.send({ ...call, tool: { ...tool, name }, args: args(call.args) });
  };

  const search = await through("find_tools", () => ({ query: tool.name, limit: 25 }));
  const names = (resultOf(search).items as Values[]).map(({ name }) => name);
  const open = tools.filter((each) => isAllowed(each, undefined, search.usable)).map(({ name }) => name);
  demand(
    names.every((name) => open.includes(String(name))),
    "only tools that the caller can call",
    names,
  );
  demand(!open.includes(tool.name) || names[0] === tool.name, `${tool.name} first`, names);
  if (open.includes(tool.name)) trial.saw(FOUND);

  const isReadOnly = server.catalogue.tools.find(({ name }) => name === tool.name)?.annotations.readOnlyHint;
  for (const name of ["call_read_tool", "call_tool"]) {
    const outcome = await through(name, (args) => ({ name: tool.name, arguments: args }));
    const isPassedOn = name === "call_tool" || isReadOnly;
    if (!isPassedOn || !isAllowed(tool, outcome.input.type, outcome.usable)) refusedWith("forbidden", outcome);
    if (isPassedOn) await leavesOneEntry(trial, { ...outcome, tool });
  }
}
