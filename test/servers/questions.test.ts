import { expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { verbs } from "../../runtime/actions/verbs.js";
import type { Dialogue } from "../../runtime/core/request.js";
import { callTool } from "../../runtime/mcp/served.js";
import { hostOf } from "../harness/host.js";

const caller = { name: "test", account: "@owner", role: "", cells: new Set(["create:article"] as const), rateKey: "" };
const YES = { "ask-1": { action: "accept", content: {} } };

async function hostAsking(words: () => string, external = false) {
  const handler = verbs.handler(async (_, { ask, records }) => {
    await records.article.create({ title: "Draft", content: "" });
    await ask(words(), {});
    return [];
  });
  const tool = {
    name: "ask",
    needs: ["create:article"] as const,
    input: { type: "object" } as const,
    external,
    handler,
  };
  const { host, ...rest } = await hostOf({ ...server, tools: [...server.tools, tool] });
  const send = (dialogue?: Partial<Dialogue>) =>
    callTool(host, caller, "ask", {}, { dialogue: { canAsk: true, ...dialogue } });
  return { send, ...rest };
}

test("an answer counts for ten minutes, and only for the words that were asked", async () => {
  let words = "Delete 3?";
  const { send, clock } = await hostAsking(() => words);
  const answer = { state: String((await send())?.requestState), responses: YES };
  words = "Delete 300?";
  expect(await send(answer)).toMatchObject({ inputRequests: { "ask-1": { params: { message: words } } } });
  words = "Delete 3?";
  clock.aheadMs = 9 * 60_000;
  expect(await send(answer)).toEqual({ content: [] });
  clock.aheadMs = 10 * 60_000;
  expect(await send(answer)).toMatchObject({ isError: true, statelessError: { code: -32602 } });
});

test("an external tool cannot ask after a write, which would be made twice", async () => {
  const { send, logged } = await hostAsking(() => "Sure?", true);
  expect(await send()).toMatchObject({ isError: true });
  expect(logged.join()).toContain("context.ask came after a write");
});
