import { beforeAll, describe, expect, test } from "vitest";
import {
  HANDSHAKE,
  headersFor,
  initialize,
  line,
  message,
  post,
  REVISIONS,
  rawStdio,
  STATELESS,
  sendHttp,
  textOf,
  toolCall,
} from "../harness/raw-clients.js";
import { newHold, newWorkbench } from "./workbench/workbench.js";

const workbench = newWorkbench();
const tokens = { north: "", south: "", guest: "", pipe: "" };
let url: string;
let frontEnd: ReturnType<typeof rawStdio>;

beforeAll(async () => {
  tokens.north = await workbench.account("north");
  tokens.south = await workbench.account("south");
  tokens.guest = await workbench.account("guest", "guest");
  tokens.pipe = await workbench.ok(["enable"]);
  ({ url } = await workbench.serve());
  frontEnd = rawStdio(workbench.words("stdio", "--token", tokens.pipe));
  await Promise.all([frontEnd.ask(toolCall(1, "echo")), workbench.approve()]);
});

type Message = ReturnType<typeof message>;
const TRANSPORTS = {
  http: async (sent: Message, revision: string) => (await post(url, tokens.north, sent, revision)).body,
  pipe: (sent: Message) => frontEnd.ask(sent),
};
const WAYS = REVISIONS.flatMap((revision) =>
  (["http", "pipe"] as const).map((transport) => ({ transport, revision })),
).filter(({ transport, revision }) => transport === "pipe" || revision !== "2024-11-05");

describe.each(WAYS)("over $transport, revision $revision", ({ transport, revision }) => {
  const ask = (method: string, params?: Message["params"], id: string | number = 1) =>
    TRANSPORTS[transport](message(id, method, params, revision), revision);
  const call = (name: string, args?: unknown) => ask("tools/call", { name, arguments: args });
  const received = async (args?: unknown) => JSON.parse((await call("echo", args)).result.structuredContent.received);

  test("opens as that revision does", async () => {
    if (revision === STATELESS) {
      expect((await ask("server/discover")).result.supportedVersions).toContain(STATELESS);
      expect((await ask("ping")).error.code).toBe(-32601);
      expect((await ask("tools/list")).result).toMatchObject({ cacheScope: "private", resultType: "complete" });
    } else {
      expect((await ask("initialize", initialize(revision).params)).result).toEqual({
        protocolVersion: revision,
        capabilities: { tools: {} },
        serverInfo: { name: "workbench", version: "1.0.0" },
      });
      expect((await ask("ping")).result).toEqual({});
      expect(Object.keys((await ask("tools/list")).result)).toEqual(["tools"]);
    }
    expect((await ask("resources/list")).error.code).toBe(-32601);
  });

  test("takes the value that a string spells, and keeps a string as it is", async () => {
    const meant = { count: 20, flag: false, tags: ["a"], point: { x: 1 } };
    expect(await received({ count: "20", flag: "false", tags: '["a"]', point: '{"x":"1"}' })).toEqual(meant);
    expect(await received(JSON.stringify(meant))).toEqual(meant);
    for (const text of ["007", "true", '{"a":1}', "null", ""]) expect(await received({ text })).toEqual({ text });
  });

  test("takes null, an empty cursor, filter or enum, and no arguments, as absent", async () => {
    for (const args of [{ text: null, tags: null, point: null, colour: "" }, undefined, null]) {
      expect(await received(args)).toEqual({});
    }
    await call("create_note", { title: "one" });
    const all = (await call("list_notes", {})).result.structuredContent;
    expect(all.items).not.toEqual([]);
    expect((await call("list_notes", { cursor: "", title: "", limit: null })).result.structuredContent).toEqual(all);
  });

  test("names an argument that the tool does not have, and the nearest real one", async () => {
    expect(textOf(await call("echo", { color: "red" }))).toMatch(/^invalid_arguments: .*color.*colour/);
    expect(textOf(await call("echo", JSON.parse('{"__proto__":{"text":"a"}}')))).toMatch(/^invalid_arguments.*proto/);
  });

  test("gives every mistake at once, with its path and what is allowed, and no secret", async () => {
    const reply = await call("echo", { count: 101, colour: "blue", point: { x: "one" }, pin: "hunter2" });
    for (const mistake of [/count[^;]*100/, /colour[^;]*red[^;]*green/, /point\.x[^;]*(integer|whole)/, /pin[^;]*4/]) {
      expect(textOf(reply)).toMatch(mistake);
    }
    expect(reply.result.isError).toBe(true);
    expect(reply.result).not.toHaveProperty("structuredContent");
    expect(JSON.stringify(reply)).not.toContain("hunter2");
  });

  test("answers an unknown tool, and parameters of the wrong shape, with -32602", async () => {
    const replies = [
      await call("no_such_tool"),
      await call("constructor"),
      await call("echo", [1]),
      await call("echo", "no JSON"),
      await call("echo", `{"tags":${"[".repeat(20_000)}${"]".repeat(20_000)}}`),
      await ask("tools/call", {}),
      await ask("tools/list", { cursor: 7 }),
      ...(revision === STATELESS ? [] : [await ask("initialize", {})]),
    ];
    expect(replies.map(({ error }) => error.code)).toEqual(replies.map(() => -32602));
  });

  test.each([0, -1, "", "0", "请求"])("takes _meta, and gives the id %j back as it was", async (id) => {
    const reply = await ask("tools/call", { name: "echo", _meta: { progressToken: id, "example.org/a": 1 } }, id);
    expect(reply).toMatchObject({ id, result: { structuredContent: { received: "{}" } } });
  });

  test("does not answer an unknown notification", async () => {
    const notice = message(undefined, "notifications/unheard_of", {}, revision);
    if (transport === "http") {
      expect(await post(url, tokens.north, notice, revision)).toMatchObject({ status: 202, body: "" });
    } else {
      await frontEnd.write(line(notice));
      expect(await ask("tools/list", {}, "next")).toMatchObject({ id: "next" });
    }
  });
});

describe.each([HANDSHAKE, STATELESS])("callers at once, revision %s", (revision) => {
  const as = async (name: keyof typeof tokens, sent: Message, spoken = revision) =>
    (await post(url, tokens[name], sent, spoken)).body;

  test("two accounts that send one request id, a thousand times each, get only their own rows", async () => {
    const title = `at once ${revision}`;
    const lanes = async (name: "north" | "south") => {
      const { id } = (await as(name, toolCall(1, "create_note", { title }, revision))).result.structuredContent;
      const lane = async (_: unknown, index: number) => {
        const tool = index % 2 ? "list_notes" : "list_later";
        const replies = [];
        while (replies.length < 125) replies.push(await as(name, toolCall(1, tool, { title }, revision)));
        return replies.map((reply) => JSON.stringify([reply.id, reply.result.structuredContent.items]));
      };
      const seen = (await Promise.all(Array.from({ length: 8 }, lane))).flat();
      expect(seen).toHaveLength(1000);
      expect([...new Set(seen)]).toEqual([JSON.stringify([1, [{ id, title }]])]);
    };
    await Promise.all([lanes("north"), lanes("south")]);
  });

  test("no cancellation, progress note or response of one caller touches another's call", async () => {
    const hold = newHold();
    const call = hold.call(7, "north's", revision);
    const held = as("north", message(7, call.method, { ...call.params, _meta: { progressToken: 7 } }, revision));
    await hold.until("started");

    // The shared server knows a request by a number of its own, so the batches cover every one that it has given out.
    const cancel = (requestId: number, spoken?: string) =>
      message(undefined, "notifications/cancelled", { requestId }, spoken);
    for (let first = 0; first < 5000; first += 100) {
      const body = Array.from({ length: 100 }, (_, index) => cancel(first + index));
      const headers = headersFor(tokens.south, undefined, "2025-03-26");
      expect((await sendHttp(url, { headers, body })).status).toBe(202);
    }
    const progress = message(undefined, "notifications/progress", { progressToken: 7, progress: 1 }, revision);
    const forged = { jsonrpc: "2.0", id: 7, result: { content: [] } } as unknown as Message;
    for (const sent of [cancel(7, revision), progress]) expect(await as("south", sent)).toBe("");
    expect(await as("south", forged, HANDSHAKE)).toBe("");
    await frontEnd.write(line(cancel(7, revision)));
    expect((await as("south", toolCall(7, "echo", {}, revision))).result.structuredContent).toEqual({ received: "{}" });

    hold.release();
    expect(await held).toMatchObject({ id: 7, result: { structuredContent: { account: "north", title: "north's" } } });
    expect(hold.titles("aborted")).toEqual([]);
  });

  test("one caller's initialize and tool list leave another's replies as they were", async () => {
    const questions = [message(1, "tools/list", {}, revision), toolCall(1, "echo", { count: 1 }, revision)];
    const answers = () => Promise.all(questions.map((question) => as("north", question)));
    const before = await answers();
    expect(before[0].result.tools).toHaveLength(5);

    for (const older of ["2025-03-26", "2025-06-18"]) {
      expect((await as("guest", initialize(older, 1, "intruder"), older)).result.protocolVersion).toBe(older);
      expect((await as("guest", questions[0])).result.tools).toMatchObject([{ name: "echo" }]);
      expect(await answers()).toEqual(before);
      expect((await as("north", initialize(HANDSHAKE), HANDSHAKE)).result.protocolVersion).toBe(HANDSHAKE);
    }
  });
});

test("a page of an allowed origin passes its preflight and may read replies, and no other may", async () => {
  const preflight = (origin: string) =>
    sendHttp(url, { method: "OPTIONS", headers: { origin, "access-control-request-method": "POST" } });
  const ping = (origin: string) =>
    sendHttp(url, { headers: { ...headersFor(tokens.north), origin }, body: message(1, "ping") });
  const shared = { "access-control-allow-origin": "https://app.example" };

  expect(await preflight("https://app.example")).toMatchObject({ status: 204, headers: shared });
  expect(await ping("https://app.example")).toMatchObject({ status: 200, headers: shared });
  const refused = [await preflight("https://app.example.org"), await ping("https://app.example.org")];
  expect(refused.map(({ status, headers }) => [status, headers["access-control-allow-origin"]])).toEqual([
    [403, undefined],
    [403, undefined],
  ]);
});

test("an HTTP batch is answered under 2025-03-26, which is also what no header means", async () => {
  const body = [message(1, "ping"), message(undefined, "notifications/initialized"), toolCall(2, "echo"), 3];
  const send = (revision?: string) =>
    sendHttp(url, { headers: { ...headersFor(tokens.north), "mcp-protocol-version": revision }, body });
  for (const revision of ["2025-03-26", undefined]) {
    const replies = (await send(revision)).body;
    expect(replies).toMatchObject([{ id: 1 }, { id: 2 }, { error: { code: -32600 } }]);
    expect(replies[2]).not.toHaveProperty("id");
  }
  expect(await send("2025-06-18")).toMatchObject({ status: 400, body: { error: { code: -32600 } } });
});

test.each([
  ["mcp-method", undefined],
  ["mcp-method", "tools/list"],
  ["mcp-name", undefined],
  ["mcp-name", "list_notes"],
  ["mcp-protocol-version", undefined],
  ["mcp-protocol-version", HANDSHAKE],
])("under 2026-07-28, %s: %s does not agree with the body", async (name, value) => {
  const body = toolCall(1, "echo", {}, STATELESS);
  const reply = await sendHttp(url, { headers: { ...headersFor(tokens.north, body, STATELESS), [name]: value }, body });
  expect(reply).toMatchObject({ status: 400, body: { id: 1, error: { code: -32020 } } });
});
