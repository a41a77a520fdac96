import fc from "fast-check";
import type { OwnAction, Services } from "../../actions/action.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Action } from "../../definition/tool.js";
import { validValues } from "../inputs/valid-values.js";

/** The server with a user who gives a valid answer to each question, so that a handler that asks runs to its end. */
export function withAnswers(server: ServerDefinition): ServerDefinition {
  const respond: Services["respond"] = ({ schema }) => ({
    action: "accept",
    content: fc.sample(validValues(schema), { seed: 1, numRuns: 1 })[0],
  });
  const answered = <Holder extends { readonly handler?: Action }>(holder: Holder): Holder => {
    const own = holder.handler as OwnAction | undefined;
    if (own?.verb !== "handler") return holder;
    const run: OwnAction["run"] = (input, call) => own.run(input, { ...call, services: { ...call.services, respond } });
    return { ...holder, handler: { ...own, run } };
  };
  return { ...server, tools: server.tools.map(answered), prompts: server.prompts?.map(answered) };
}
