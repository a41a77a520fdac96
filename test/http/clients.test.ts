import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../harness/folders.js";
import {
  HANDSHAKE,
  headersFor,
  initialize,
  line,
  message,
  post,
  type RawRequest,
  rawStdio,
  STATELESS,
  sendHttp,
  textOf,
  toolCall,
} from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";
import { newHold } from "../servers/workbench/workbench.js";

// What real clients send, where it is not what the SDK's own would.

const server = ResidentServer.ofSpec(join(ROOT, "test/servers/oddities"));
let host: Awaited<ReturnType<typeof server.serve>>;
let token: string;
let frontEnd: ReturnType<typeof rawStdio>;
let unfinished: Promise<unknown>[];

const ping = ({ headers, ...rest }: RawRequest = {}) =>
  sendHttp(host.url, { headers: { ...headersFor(token), ...headers }, body: message("mine", "ping"), ...rest });

/** Sends the start of a body, and gives the status, if there is one, once the server has hung up. */
const leaveUnfinished = (path: string) =>
  new Promise((resolve) => {
    const headers = { "content-type": "application/x-www-form-urlencoded", "content-length": 100 };
    let status: number | undefined;
    request(host.address + path, { method: "POST", headers, agent: false }, (reply) => {
      status = reply.resume().statusCode;
    })
      .on("socket", (socket) => socket.on("close", () => resolve(status)))
      .on("error", () => {})
      .setHeader("connection", "keep-alive")
      .write("login=");
  });

beforeAll(async () => {
  token = await server.account("ada");
  frontEnd = rawStdio(server.words("stdio", "--token", await server.ok(["enable"])));
  host = await server.serve();
  unfinished = ["/sign-in", "/language", "/nowhere", "/healthz"].map(leaveUnfinished);
  await Promise.all([frontEnd.ask(toolCall(1, "echo")), server.approve()]);
});

const transports = {
  http: async (sent: ReturnType<typeof message>, revision?: string) =>
    (await post(host.url, token, sent, revision)).body,
  stdio: async (sent: object, revision = HANDSHAKE) => {
    if (revision !== STATELESS) await frontEnd.ask(initialize(revision));
    return frontEnd.ask(sent);
  },
};

describe.each(Object.entries(transports))("over %s", (_, ask) => {
  test.each([
    ["ping", null],
    ["tools/list", null],
    ["tools/list", { cursor: null, _meta: null }],
    ["tools/list", { cursor: "", _meta: { progressToken: null } }],
    ["tools/call", { name: "echo", arguments: null, _meta: null }],
  ])("%s with the params %j is answered as if null were absent", async (method, params) => {
    expect(await ask(message(1, method, params as never))).toMatchObject({ id: 1, result: {} });
  });

  test("null counts as absent under 2026-07-28 too", async () => {
    const _meta = { "io.modelcontextprotocol/clientInfo": null };
    expect(await ask(message(1, "tools/list", { cursor: null, _meta }, STATELESS), STATELESS)).toHaveProperty("result");
  });

  test.each([HANDSHAKE, STATELESS])("a tools/list cursor that was never given out is refused under %s", async (as) => {
    for (const cursor of ["junk", 5]) {
      const { error } = await ask(message(1, "tools/list", { cursor }, as), as);
      expect(error).toEqual({ code: -32602, message: expect.stringMatching(/^[^\n]*cursor[^\n]*$/) });
    }
  });

  test("an error has no id where the message has none that can be read", async () => {
    for (const id of [null, {}, true]) {
      expect(await ask(message(id as never, "ping"))).toEqual({ jsonrpc: "2.0", error: expect.anything() });
    }
  });

  test("a client's own arguments are dropped, and no others", async () => {
    const own = { wait_for_previous: true, toolCallId: "call_1" };
    expect(textOf(await ask(toolCall(1, "echo", { text: "a", ...own })))).toBe('{"received":"{\\"text\\":\\"a\\"}"}');
    expect(textOf(await ask(toolCall(1, "echo", { point: { x: 1, ...own } })))).toMatch(/^invalid_arguments: point/);
  });

  test.each([
    ["2025-03-26", ["text", "audio"]],
    ["2025-06-18", ["resource_link", "audio"]],
    [STATELESS, ["resource_link", "audio"]],
  ])("revision %s gets only the blocks that it has", async (revision, types) => {
    const { content } = (await ask(toolCall(1, "misbehave", { how: "link" }, revision), revision)).result;
    expect(content.map(({ type }) => type)).toEqual(types);
    expect(JSON.stringify(content[0])).toMatch(/file:\/\/\/report\.pdf/);
  });

  test.each(["huge", "bigint", "cycle"])("a result that cannot be sent (%s) is internal, and undone", async (how) => {
    const text = textOf(await ask(toolCall(1, "misbehave", { how })));
    expect(text?.slice(0, 200)).toMatch(how === "huge" ? /^internal: .*16 MiB/ : /^internal: /);
    expect((await ask(toolCall(1, "list_notes", { title: how }))).result.structuredContent.items).toEqual([]);
  });
});

test("revision 2024-11-05 gets text for a sound too", async () => {
  const { content } = (await transports.stdio(toolCall(1, "misbehave", { how: "link" }), "2024-11-05")).result;
  expect(content.map(({ type }) => type)).toEqual(["text", "text"]);
});

test.each([
  [undefined, 200],
  ["", 200],
  ["application/json", 200],
  ["application/*", 200],
  ["text/event-stream", 406],
  ["text/html", 406],
])("Accept: %s gets %i", async (accept, status) => {
  expect((await ping({ headers: { accept } })).status).toBe(status);
});

test.each([
  [401, { authorization: undefined }],
  [403, { origin: "https://elsewhere.example" }],
  [415, { "content-type": "text/plain" }],
  [406, { accept: "text/html" }],
])("a %i has the request's id", async (status, headers) => {
  expect(await ping({ headers })).toMatchObject({ status, body: { id: "mine" } });
  expect((await ping({ headers, body: "{" })).body).not.toHaveProperty("id");
});

test.each(["GET", "DELETE"])("a %s from a foreign origin gets 403", async (method) => {
  expect((await ping({ method, body: "", headers: { origin: "https://elsewhere.example" } })).status).toBe(403);
});

test.each(["/mcp", "/sign-in"])("a Host that is refused at %s is named, with the way to allow it", async (path) => {
  const { status, body } = await ping({ path, headers: { host: "host.docker.internal:8080" } });
  expect(status).toBe(403);
  expect(body.error.message).toMatch(/Host header.*--public-url/);
});

test.each([
  [STATELESS, []],
  [HANDSHAKE, [expect.anything()]],
])("under %s, a hang-up leaves the notes %j", async (revision, notes) => {
  const [hold, title, hangUp] = [newHold(), `hung up under ${revision}`, new AbortController()];
  const body = hold.call(1, title, revision);
  const sent = sendHttp(host.url, { headers: headersFor(token, body, revision), body, signal: hangUp.signal });
  await hold.until("started");
  hangUp.abort();
  await expect(sent).rejects.toThrow();
  await ping();
  hold.release();
  const holds = async () => (await server.json(["audit"])).filter(({ tool }) => tool === "hold");
  await expect.poll(holds, { timeout: 30_000 }).toHaveLength(notes.length + 1);
  expect((await transports.http(toolCall(1, "list_notes", { title }))).result.structuredContent.items).toEqual(notes);
});

test("a line that is not JSON gets an error with no id", async () => {
  await frontEnd.write(`{oops\n${line(message(2, "ping"))}`);
  expect((await frontEnd.take(2))[0]).toEqual({ jsonrpc: "2.0", error: expect.objectContaining({ code: -32700 }) });
});

test("a body that stops is cut off on every path, as on the endpoint", { timeout: 30_000 }, async () => {
  expect(await Promise.all(unfinished)).toEqual([408, 408, 404, 200]);
});
