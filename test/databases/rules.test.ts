import { describe, expect, test } from "vitest";
import { server as crm } from "../../generated/crm/server.js";
import { callTool } from "../../runtime/mcp/served.js";
import { hostOf } from "../harness/host.js";
import { rulesSuites } from "../rules/all-suites.js";
import { callAs } from "../rules/calls.js";
import { KINDS, newDatabase } from "./new-database.js";

describe.each(KINDS)("on %s", (kind) => {
  rulesSuites(() => newDatabase(kind));

  test("an agreement that one replica took is used once, whichever replicas race for it", async () => {
    const database = await newDatabase(kind);
    const replicas = [await hostOf(crm, { database }), await hostOf(crm, { database })];
    const max = { account: "max", role: "manager" };
    const send = async (at: number, args: object, answer?: object) => {
      const { host } = replicas[at % 2];
      const caller = await host.pipeline.admit(host.callers.known(max, "test"), "delete_company");
      return callTool(host, caller, "delete_company", args, answer && { dialogue: { canAsk: true, ...answer } });
    };
    const codesOf = async (args: object, answer?: object) => {
      const replies = await Promise.all([0, 1, 2, 3, 4, 5].map((at) => send(at, args, answer)));
      return replies.map((reply) => (reply.isError ? reply.content[0].text.split(":")[0] : "ok")).sort();
    };

    const first = await callAs(replicas[0], max, "create_company", { name: "First" });
    await send(0, first);
    const [waiting] = await replicas[1].host.approvals.waiting();
    await replicas[1].host.approvals.decide(waiting.id, "allowed", "owner");
    expect(await codesOf(first)).toEqual([...Array(5).fill("approval_pending"), "ok"]);

    const second = await callAs(replicas[0], max, "create_company", { name: "Second" });
    const answer = { state: (await send(1, second, {})).requestState, isAgreed: true };
    expect(await codesOf(second, { answer })).toEqual([...Array(5).fill("forbidden"), "ok"]);
  });
});
