import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { siteOf } from "../../runtime/definition/site.js";
import { startHost } from "../../runtime/host/start-host.js";
import { type Identify, type OpenServer, openServer, ToolError } from "../../runtime/index.js";
import { mcpEndpoint } from "../../runtime/mcp/http/endpoint.js";
import { listenOnPipe } from "../../runtime/mcp/pipe/listen.js";
import { connectHttp, SDKS } from "../harness/clients.js";
import { hostOf } from "../harness/host.js";
import { headersFor, message, post, sendHttp, textOf, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";

const TICKET = { subject: "Printer", body: "On fire", customerPhone: "555 0100" };

async function listen(app: express.Express) {
  const listener = app.listen(0, "127.0.0.1").unref();
  await once(listener, "listening");
  return `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
}

describe("openServer", () => {
  const owner = ResidentServer.built("helpdesk");
  const PARSERS = {
    none: [],
    json: [express.json()],
    text: [express.text({ type: "*/*" })],
    raw: [express.raw({ type: "*/*" })],
    form: [express.urlencoded()],
  };
  let opened: OpenServer;
  let address: string;
  let token: string;

  beforeAll(async () => {
    opened = await openServer(helpdesk, { data: owner.data });
    token = await owner.account("ada", "agent");
    const app = express().get("/own", (_, response) => void response.send("The app's own"));
    for (const [name, parsers] of Object.entries(PARSERS)) app.use(`/${name}/mcp`, ...parsers, opened.mcp);
    address = await listen(app);
  });
  afterAll(() => opened.close());

  describe.each(Object.keys(PARSERS))("in an Express app, with the body parser %s", (parser) => {
    const send = (body: unknown, headers = {}, query = "") =>
      sendHttp(`${address}/${parser}/mcp${query}`, { headers: { ...headersFor(token), ...headers }, body });

    test.each(SDKS)("SDK %s writes and reads", async (sdk) => {
      const { call } = await connectHttp(`${address}/${parser}/mcp`, token, sdk);
      const { id } = await call("create_ticket", { ...TICKET, body: "着火了" });
      expect(await call("get_ticket", { id })).toMatchObject({ body: "着火了", customerPhone: "****" });
    });

    test("the endpoint's checks hold", async () => {
      const ping = JSON.stringify(message(1, "ping"));
      const replies = [
        await send(ping.padEnd(65_537)),
        await send(ping, { origin: "https://evil.example" }),
        await send(ping, {}, "?a"),
        await send(ping, { authorization: undefined }),
        await send("a=1", { "content-type": "application/x-www-form-urlencoded" }),
        await send("[".repeat(30_000) + "]".repeat(30_000)),
      ];
      expect(replies.map(({ status }) => status)).toEqual([413, 403, 422, 401, 415, 400]);
    });
  });

  test("the app's own routes are left alone", async () => {
    expect(await sendHttp(`${address}/own`, { method: "GET" })).toMatchObject({ status: 200, body: "The app's own" });
  });

  test("a call in the process meets the guards, and is audited", async () => {
    const [agent, supervisor] = ["agent", "supervisor"].map((role) => ({ account: "bo", role }));
    const target = await opened.call("create_ticket", TICKET, agent);
    const refusal = (tool: string, as: object) => opened.call(tool, target, as).catch((error: ToolError) => error.code);

    expect(await opened.call("get_ticket", target, agent)).toMatchObject({ customerPhone: "****" });
    expect(await refusal("create_ticket", agent)).toBe("invalid_arguments");
    expect(await refusal("get_ticket", { account: "bo" })).toBe("forbidden");
    expect(await refusal("get_ticket", { ...supervisor, account: "cy" })).toBe("not_found");
    expect(await refusal("delete_ticket", supervisor)).toBe("forbidden");
    await opened.setSwitch("deletes", true);
    expect(await opened.call("delete_ticket", target, supervisor)).toEqual(target);
    expect((await owner.json(["audit"])).filter(({ caller }) => caller.startsWith("bo "))).toHaveLength(6);
  });
});

describe("identify", () => {
  const owner = ResidentServer.built("helpdesk");
  const identify = vi.fn<Identify>();
  const log = vi.fn();
  const policy = { ...helpdesk.policy, rateLimit: { calls: 5, perMs: 600_000 } };
  let url: string;

  const list = () => post(url, "company-ticket", toolCall(1, "list_tickets"));
  const signIn = (account: string, role = "agent") => identify.mockResolvedValue({ account, role });

  beforeAll(async () => {
    const server = { ...helpdesk, policy, extension: { identify } };
    const site = siteOf(server.catalogue, { data: owner.data });
    const { host, stop } = await startHost(server, site, { log, approvalWaitMs: 50 });
    const closePipe = await listenOnPipe(host);
    url = await listen(express().use(mcpEndpoint(host, server.catalogue.http as never)));
    return () => closePipe().then(stop);
  });

  test("gives the account and the role, anew for each request", async () => {
    signIn("sso|ada");
    await post(url, "company-ticket", toolCall(1, "create_ticket", TICKET));
    expect(identify.mock.lastCall?.[0].headers.authorization).toBe("Bearer company-ticket");
    expect((await list()).body.result.structuredContent.items).toHaveLength(1);
    signIn("sso|ada", "viewer");
    expect(textOf((await list()).body)).toMatch(/^forbidden: /);
    signIn("sso|Ada");
    expect((await list()).body.result.structuredContent.items).toEqual([]);
    expect(await owner.json(["audit"])).toContainEqual(
      expect.objectContaining({ caller: "sso|ada", tool: "create_ticket", outcome: "ok" }),
    );
  });

  test("each account has its rate limit, which a batch does not get around", async () => {
    signIn("busy");
    const body = Array.from({ length: 6 }, (_, id) => message(id, "ping"));
    const batch = await sendHttp(url, { headers: headersFor("company-ticket", undefined, "2025-03-26"), body });
    expect(batch.body.map(({ error }) => error?.message.split(":")[0])).toEqual([...Array(5), "rate_limited"]);
    expect((await list()).status).toBe(429);
    signIn("idle");
    expect((await list()).status).toBe(200);
  });

  test("the server's own tokens do not count beside it", async () => {
    identify.mockReturnValue(null);
    expect((await post(url, await owner.account("local", "agent"), message(1, "ping"))).status).toBe(401);
  });

  const fail = (error: unknown) => () => {
    throw error;
  };
  test.each<[string, () => unknown, number]>([
    ["null", () => null, 401],
    ["nothing", () => undefined, 401],
    ["an unknown role", () => ({ account: "a", role: "root" }), 403],
    ["a role that every object has", () => ({ account: "a", role: "constructor" }), 403],
    ["no role", () => ({ account: "a" }), 403],
    ["true", () => true, 500],
    ...["@owner", " @owner", "", "a ", "a\0", "\ud800", "a".repeat(256), 7].map(
      (account): [string, () => unknown, number] => [
        `the account ${JSON.stringify(account).slice(0, 12)}`,
        () => ({ account, role: "supervisor" }),
        500,
      ],
    ),
    ["a throw", fail(new Error("Cannot verify company-ticket")), 500],
    ["a rejection", () => Promise.reject("company-ticket"), 500],
    ["a ToolError", fail(new ToolError("unauthorized", "company-ticket has expired.")), 401],
  ])("%s refuses the request, which is audited, and the credential shows nowhere", async (_, answer, status) => {
    const refusals = async () => (await owner.json(["audit"])).filter(({ outcome }) => outcome !== "ok");
    const before = await refusals();
    identify.mockImplementation(answer as Identify);
    const reply = await list();
    expect(reply).toMatchObject({ status, body: { error: {} } });
    const after = await refusals();
    expect(after).toHaveLength(before.length + 1);
    expect(JSON.stringify([reply, after, log.mock.calls])).not.toContain("company-ticket");
  });

  test("one that never answers refuses the request at its time limit", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    identify.mockImplementation(() => new Promise(() => setImmediate(() => vi.advanceTimersByTime(10_000))));
    expect((await list()).status).toBe(503);
  });

  test("a pipe client still needs its approval, and is told the command once the wait is over", async () => {
    signIn("anyone", "supervisor");
    const client = await owner.connectStdio(await owner.ok(["enable"]), "1.x");
    const refusal = await client.refusal("list_tickets");
    expect(refusal).toMatch(/^approval_pending: /);
    expect(refusal).toContain(`helpdesk clients approve ${await owner.approve("agent")}`);
    expect(await client.call("list_tickets")).toEqual({ items: [], nextCursor: null });
  });
});

test("a caller from identify meets the vault's lock, and puts off its idle lock, as every other does", async () => {
  const identify = () => ({ account: "sso", role: "agent" });
  const { host, command, clock } = await hostOf({ ...helpdesk, extension: { identify } });
  const url = await listen(express().use(mcpEndpoint(host, helpdesk.catalogue.http as never)));
  const statusAfter = async (minutes: number) => {
    clock.aheadMs += minutes * 60_000;
    return (await post(url, "company-ticket", message(1, "ping"))).status;
  };
  await command("password set", [], { next: PASSWORD });
  expect([await statusAfter(40), await statusAfter(40), await statusAfter(61)]).toEqual([200, 200, 503]);
  await command("unlock", [], { password: PASSWORD });
  expect(await statusAfter(0)).toBe(200);
});
