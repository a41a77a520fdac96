import fc from "fast-check";
import type { Revision } from "../../definition/catalogue.js";
import { pick } from "../../schema/schema.js";
import { demand, demandEqual } from "../mismatch.js";
import { type Property, scenario } from "../property.js";
import type { Actor, Seat } from "../rig/owner.js";
import { converse, headersFor, post, type RawReply, request } from "../rig/raw-wire.js";
import { findVisible, readRows, unruled } from "../rig/rows.js";
import type { WireResult } from "../rig/wires.js";
import { scripts } from "../steps/steps.js";
import type { Tested, TestedTool } from "../tested.js";
import { A_REFUSED_CALL, type Observed, replyOf, type ToolReply, type Trial } from "../trial.js";

/** These calls bypass the SDK, so each must fit any limit on a body. */
const LARGEST_ARGUMENTS = 2000;
const ALLOWED_AT_ONCE = "a call that was allowed beside others";

export const CALLERS_AT_ONCE: Property = {
  name: "Callers at once",
  scenarios: (tested) => [
    scenario({
      values: fc.tuple(
        scripts(tested, repeatable(tested).length > 0 ? repeatable(tested) : tested.tools, 6),
        fc.constantFrom<unknown>(1, 0, "same"),
      ),
      runs: "on wires",
      async check(trial, [steps, id]) {
        // A refusal quotes the name of an unknown argument, which makes each of these replies one of a kind.
        const [[role = ""], [tool]] = [tested.roles.keys(), tested.tools as [TestedTool]];
        const marked = [0, 1, 2, 3].map((number) => ({ tool, args: { [`caller ${number}`]: 1 } }));
        const alone: Observed[] = [];
        for (const [index, step] of [...steps, ...marked].entries()) {
          // Front ends that connect at once are all taken for one client, so the seats must be alike.
          const actor: Actor = { seat: (index % 2) as Seat, role, cells: tested.cells, standing: 0 };
          const call = await trial.prepare({ ...step, actor });
          if (JSON.stringify(call.args).length < LARGEST_ARGUMENTS) alone.push(await trial.send(call));
        }
        trial.story.push(`All of these are sent again at once, each with the id ${JSON.stringify(id)}.`);
        const together = await Promise.all(alone.map((call) => sendRaw(trial, call, id)));
        trial.rows = await readRows(trial.rig, tested.records, trial.rows);
        for (const [index, outcome] of alone.entries()) {
          const reply = onlyReply(together[index] ?? [], id);
          trial.count(reply.code === "ok");
          if (reply.code === "ok") trial.saw(ALLOWED_AT_ONCE);
          // Another tool may answer differently each time. A reply that it swaps still shows in a marked call.
          const isMarked = index >= alone.length - marked.length;
          if (isMarked || repeatable(tested).length > 0) isOwnReply(trial, outcome, reply);
        }
      },
    }),
  ],
  mustSee: (tested) => [A_REFUSED_CALL, ...(repeatable(tested).length > 0 ? [ALLOWED_AT_ONCE] : [])],
  hopesToSee: () => ALLOWED_AT_ONCE,
};

/** Tools whose calls do not change each other's replies. The spec's own reads give the very same one each time. */
function repeatable({ tools }: Tested): TestedTool[] {
  const reads = tools.filter((tool) => tool.cell === "read");
  const creates = tools.filter(
    ({ cell, many, records }) => cell === "create" && !many && !records[0]?.table && !records[0]?.unique?.length,
  );
  return reads.length > 0 ? reads : creates;
}

function onlyReply(replies: readonly RawReply[], id: unknown): ToolReply {
  demand(replies.length === 1 && replies[0]?.result && replies[0].id === id, `one result with the id ${id}`, replies);
  return replyOf(replies[0].result as WireResult);
}

function isOwnReply(trial: Trial, { tool, account, reply: earlier }: Observed, reply: ToolReply): void {
  const [record] = tool.records;
  if (record && tool.cell === "create" && earlier.result) {
    // A new row has a new id, so the reply is known by whose row it names, and by that row's title.
    const [first, second] = [earlier, reply].map(({ result }) =>
      findVisible(trial.rows, record.name, result?.[record.key], unruled({ account })),
    );
    demand(second, `the id of a new row of ${account}`, reply.text);
    const title = record.hooks ? [] : [record.titleField ?? ""];
    demandEqual("the row", pick(first?.values ?? {}, title), pick(second.values, title));
  } else demandEqual("its own reply", earlier.text, reply.text);
}

async function sendRaw({ rig }: Trial, call: Observed, id: unknown): Promise<RawReply[]> {
  const { channel, actor, token, tool, args } = call;
  const revision = channel.wire?.revision as Revision;
  const message = request(revision, id, "tools/call", { name: tool.name, arguments: args });
  const body = JSON.stringify(message);
  if (channel.transport === "pipe") return converse(rig.wires.frontEnd(actor.seat, token), `${body}\n`);
  return (await post((await rig.wires.listen()) as URL, { body, headers: headersFor(revision, token, message) }))
    .replies;
}
