import { beforeAll, describe, expect, test } from "vitest";
import { SDKS, type Sdk } from "../harness/clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const helpdesk = ResidentServer.built("helpdesk");
let url: string;
let tokens: { http: string; pipe: string };

beforeAll(async () => {
  ({ url } = await helpdesk.serve());
  const { token } = await helpdesk.admitPipe("list_tickets", "supervisor");
  tokens = { http: await helpdesk.account("lead", "supervisor"), pipe: token };
  await helpdesk.ok(["switch", "deletes", "on"]);
});

const TRANSPORTS = {
  http: (sdk: Sdk) => helpdesk.connect(url, tokens.http, sdk),
  pipe: (sdk: Sdk) => helpdesk.connectStdio(tokens.pipe, sdk),
};

describe.each(Object.entries(TRANSPORTS))("over %s", (transport, connect) => {
  test.each(SDKS)("SDK %s calls every tool", async (sdk) => {
    const { call, refusal, tools } = await connect(sdk);
    const subject = `Printer on fire ${transport} ${sdk}`;
    expect(tools).toHaveLength(7);

    const { id } = await call("create_ticket", { subject, body: "b".repeat(8001), customerPhone: "555 0100" });
    expect(await call("update_ticket", { id, priority: 1, tags: ["hardware"] })).toEqual({ id });
    expect(await call("get_ticket", { id })).toMatchObject({
      subject,
      body: "b".repeat(8000),
      truncated: true,
      status: "open",
      tags: ["hardware"],
      customerPhone: "555 0100",
    });
    expect(await call("list_tickets", { urgentAs: 1 })).toEqual({
      items: [{ id, subject, status: "open", priority: 1 }],
      nextCursor: null,
    });
    const article = await call("create_article", { title: subject, content: "<b>Unplug</b><script>x()</script>" });
    expect((await call("search", { query: subject.toUpperCase() })).items).toMatchObject([
      { type: "article", id: article.id },
      { type: "ticket", id },
    ]);
    expect(await call("delete_ticket", { id })).toEqual({ id });
    expect(await refusal("get_ticket", { id })).toMatch(/^not_found/);
  });
});

test("a role sees only the tools that it can call, and a secret only if it is revealed to it", async () => {
  const viewer = await helpdesk.connect(url, await helpdesk.account("guest"));
  expect(viewer.tools).toEqual(["search"]);
  expect(await viewer.refusal("list_tickets")).toMatch(/^forbidden: .*read:ticket/);

  const agent = await helpdesk.connect(url, await helpdesk.account("agent", "agent"));
  const { id } = await agent.call("create_ticket", { subject: "Call back", body: "", customerPhone: "555 0199" });
  expect(await agent.call("get_ticket", { id })).toMatchObject({ customerPhone: "****" });
  expect(await (await helpdesk.connect(url, tokens.http)).refusal("get_ticket", { id })).toMatch(/^not_found/);
});
