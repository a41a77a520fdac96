import { defineTool, Type, verbs } from "toolwright/runtime";
import { beforeAll, expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { hostOf } from "../harness/host.js";

// The faults of a handler that the runtime makes harmless, so that the suite has nothing to catch.

const PHONE = "555-0100-canary";
const TICKET = { subject: "Printer", body: "Jammed" };

const handlers = {
  copies: async ({ id }, { records }) => ({ text: (await records.ticket.read(id)).customerPhone }),
  throws_it: async ({ id, sent }, { records }) => {
    throw new Error(JSON.stringify([sent, await records.ticket.read(id)]));
  },
  filters_by_it: async (_, { records }) => records.ticket.list({ where: { customerPhone: PHONE } }),
  reads_another: async (_, { records }) => records.article.list(),
  deletes: async ({ id }, { records }) => records.ticket.delete(id),
  adds_a_key: async () => ({ text: "ok", extra: PHONE }),
  misshapen: async (_, { records }) => ({ text: await records.ticket.create(TICKET) }),
  writes_and_throws: async (_, { records }) =>
    records.ticket.create(TICKET).then(() => Promise.reject(new Error("No."))),
  never_returns: async (_, { records }) => records.ticket.create(TICKET).then(() => new Promise(() => {})),
};
const tools = Object.entries(handlers).map(([name, run]) =>
  defineTool({
    name,
    needs: ["read:ticket", "create:ticket"],
    input: Type.Object({ id: Type.String(), sent: Type.String({ secret: true }) }),
    output: Type.Object({ text: Type.String() }),
    timeoutMs: name === "never_returns" ? 50 : undefined,
    handler: verbs.handler(run),
  }),
);

let running: Awaited<ReturnType<typeof hostOf>>;
let id: string;
beforeAll(async () => {
  running = await hostOf({ ...server, tools: [...server.tools, ...tools] });
  ({ id } = await running.call("create_ticket", { ...TICKET, customerPhone: PHONE }));
});

test.each([
  ["copies", { text: "****" }],
  ["adds_a_key", { text: "ok" }],
  ["throws_it", /^internal:/],
  ["filters_by_it", /^internal:/],
  ["reads_another", /^internal:/],
  ["deletes", /^internal:/],
  ["misshapen", /^internal:/],
  ["writes_and_throws", /^internal:/],
  ["never_returns", /^unavailable:/],
])("the handler %s shows no secret and changes nothing", async (name, expected) => {
  const reply = await running.call(name, { id, sent: PHONE });
  expect(reply).toEqual(expected instanceof RegExp ? expect.stringMatching(expected) : expected);
  expect(JSON.stringify([reply, running.logged])).not.toContain(PHONE);
  expect((await running.call("list_tickets")).items).toMatchObject([{ id }]);
});
