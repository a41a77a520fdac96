import fc from "fast-check";
import type { Revision } from "../../definition/catalogue.js";
import { demandEqual } from "../mismatch.js";
import { type Property, scenario } from "../property.js";
import type { Seat } from "../rig/callers.js";
import { converse, headersFor, post, type RawReply, request } from "../rig/raw-wire.js";
import type { Answer } from "../rig/wires.js";
import { scripts } from "../steps/steps.js";
import { isWriting, type TestedTool } from "../tested.js";
import { A_REFUSED_CALL, type Outcome, replyOf, type Trial } from "../trial.js";

/** These calls bypass the SDK, so each must fit any limit on a body. */
const LARGEST_ARGUMENTS = 2000;

export const CALLERS_AT_ONCE: Property = {
  name: "Callers at once",
  scenarios(tested) {
    const [role = ""] = tested.roles.keys();
    const reads = tested.tools.filter((tool) => !isWriting(tool) && tool.verb !== "handler");
    return [
      scenario({
        values: fc.tuple(scripts(tested, reads, 6), fc.constantFrom<unknown>(1, 0, "same")),
        runs: "on wires",
        async check(trial, [steps, id]) {
          // A refusal quotes the name of an unknown argument, which makes each of these replies one of a kind.
          const marked = [0, 1, 2, 3].map((number) => ({
            tool: tested.tools[0] as TestedTool,
            args: { [`caller ${number}`]: 1 },
          }));
          const alone: Outcome[] = [];
          for (const [index, step] of [...steps, ...marked].entries()) {
            const call = await trial.prepare({
              ...step,
              actor: { seat: (index % 2) as Seat, role, cells: tested.cells },
            });
            if (JSON.stringify(call.args).length < LARGEST_ARGUMENTS) alone.push(await trial.send(call));
          }
          trial.story.push(`All of these are sent again at once, each with the id ${JSON.stringify(id)}.`);
          const together = await Promise.all(alone.map((call) => sendRaw(trial, call, id)));
          for (const [index, replies] of together.entries()) {
            const answers = replies.map((reply) => ({
              id: reply.id,
              text: reply.error?.message ?? replyOf(reply.result as Answer).text,
            }));
            demandEqual([{ id, text: alone[index]?.reply.text }], answers);
            trial.count(alone[index]?.reply.code === "ok");
          }
        },
      }),
    ];
  },
  mustSee: () => [A_REFUSED_CALL],
};

async function sendRaw(
  { rig }: Trial,
  { channel, actor, token, tool, args }: Outcome,
  id: unknown,
): Promise<RawReply[]> {
  const revision = channel.wire?.revision as Revision;
  const message = request(revision, id, "tools/call", { name: tool.name, arguments: args });
  const body = JSON.stringify(message);
  if (channel.transport === "pipe") return converse(rig.wires.frontEnd(actor.seat, token), [`${body}\n`]);
  return (await post((await rig.wires.listen()) as URL, { body, headers: headersFor(revision, token, message) }))
    .replies;
}
