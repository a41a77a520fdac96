import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lineSplitter } from "../../runtime/mcp/pipe/lines.js";
import { socketPath } from "../../runtime/mcp/pipe/socket-path.js";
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
import { newWorkbench } from "../servers/workbench/workbench.js";
import { mangledText, mangledValue } from "./mangle.js";
import { runs } from "./runs.js";

const workbench = newWorkbench();
const tokens = { http: "", pipe: "" };
let host: Awaited<ReturnType<typeof workbench.serve>>;
let frontEnd: ReturnType<typeof rawStdio>;

beforeAll(async () => {
  tokens.http = await workbench.account("ada");
  tokens.pipe = await workbench.ok(["enable"]);
  host = await workbench.serve();
  frontEnd = rawStdio(workbench.words("stdio", "--token", tokens.pipe));
  await Promise.all([frontEnd.ask(toolCall(1, "echo")), workbench.approve()]);
});

afterAll(() => {
  expect(host.output.stderr).not.toMatch(/"level":"error"/);
  expect(frontEnd.output.stderr).toBe("");
});

const ARGUMENTS = { text: "é", count: 1, tags: ["a"], point: { x: 1 } };
const JSON_PIECES = [...'{}[]:,"\\\r\t\ufeff\u2028', "null", "1e999", "\\ud800", '"id":'];
const WORDS = [...REVISIONS, "result", "error", "task", "cursor", "requestState", "inputResponses", "progressToken"];
const METHODS = ["ping", "server/discover", "subscriptions/listen", "notifications/initialized", "tasks/get"];
const SAMPLES = [HANDSHAKE, STATELESS].flatMap((revision) =>
  [toolCall(1, "echo", ARGUMENTS, revision), message("a", "tools/list", {}, revision), initialize(revision)].map(
    (sent) => ({ sent, revision }),
  ),
);
const mangled = (sent: object, words: string[]) =>
  fc.oneof(
    { weight: 3, arbitrary: mangledValue(sent, words).map((value) => JSON.stringify(value)) },
    mangledText(JSON.stringify(sent), JSON_PIECES).map((text) => text.replaceAll("\n", " ")),
  );
const messages = fc.oneof(
  ...SAMPLES.map(({ sent, revision }) =>
    mangled(sent, [...WORDS, ...METHODS]).map((body) => ({ body, sent, revision })),
  ),
);

/** The id that a reply must have: undefined where no reply is due, and null for a reply without one. */
function idDue(body: string) {
  try {
    const { id, method } = JSON.parse(
      Buffer.from(body)
        .toString()
        .replace(/^\ufeff/, ""),
    );
    return method === undefined || id === undefined
      ? undefined
      : Number.isFinite(id) || typeof id === "string"
        ? id
        : null;
  } catch {
    return null;
  }
}

/** Returns `result`, or the error's code. */
function outcomeOf(reply) {
  expect(reply.jsonrpc).toBe("2.0");
  expect(JSON.stringify(reply)).not.toMatch(/"(internal|undefined):|-32603/);
  if (reply.error) expect(reply.error.message).toMatch(/\w/);
  return reply.error?.code ?? (reply.result && "result");
}

test("lines come out whole and in order, wherever the chunks end", () => {
  const chunks = fc.array(
    fc.array(fc.constantFrom(0x0a, 0x0d, 0x61, 0xe2, 0x80, 0xa8)).map((bytes) => Buffer.from(bytes)),
  );
  fc.assert(
    fc.property(chunks, fc.integer({ min: 1, max: 12 }), (chunks, limit) => {
      const seen: string[] = [];
      const lines = lineSplitter(limit, {
        line: (bytes) => seen.push(bytes.toString("latin1")),
        overflow: () => seen.push("overflow"),
      });
      for (const chunk of chunks) lines.push(chunk);
      lines.end();
      const whole = Buffer.concat(chunks).toString("latin1").split("\n").filter(Boolean);
      expect(seen).toEqual(whole.map((line) => (line.length > limit ? "overflow" : line)));
    }),
    runs(500),
  );
});

test("the front end answers each mangled request once, and then the next", async () => {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(messages, async ({ body }) => {
      const id = idDue(body);
      await frontEnd.write(`${body}\n`);
      const replies = id === undefined ? [] : [await frontEnd.next()];
      if (id !== undefined) expect(replies[0].id).toBe(id ?? undefined);

      let next = await frontEnd.ask(message("next", "ping"));
      if (id === undefined && next.id !== "next") {
        expect(next.error.code).toBe(-32600);
        next = await frontEnd.next();
      }
      expect(next).toEqual({ jsonrpc: "2.0", id: "next", result: {} });
      for (const reply of replies) outcomes.add(outcomeOf(reply));
    }),
    runs(300),
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(["result", -32700, -32600, -32601, -32602]));
});

test("the endpoint answers each mangled body", async () => {
  await fc.assert(
    fc.asyncProperty(messages, async ({ body, sent, revision }) => {
      const reply = await sendHttp(host.url, { headers: headersFor(tokens.http, sent, revision), body });
      if (idDue(body) === undefined) return void expect([202, 400]).toContain(reply.status);
      expect(reply.body.id).toBe(idDue(body) ?? undefined);
      expect(outcomeOf(reply.body) === "result" ? [200] : [200, 400, 404]).toContain(reply.status);
    }),
    runs(300),
  );
});

test("a stranger's method that cannot be made text is refused like any other", async () => {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: { toString: 1 }, params: {} });
  expect((await sendHttp(host.url, { headers: { "content-type": "application/json" }, body })).status).toBe(401);
});

test("the host's socket answers a mangled line or hangs up, and serves the next caller", async () => {
  const requests = [
    { id: 1, call: { tool: "echo", args: ARGUMENTS, token: "wrong", label: "fuzz" } },
    { id: 1, command: { usage: "unheard-of", invocation: { args: ["a"], options: {}, flags: {}, cwd: "/" } } },
  ];
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.oneof(...requests.map((sent) => mangled(sent, ["call", "command"]))), async (body) => {
      const socket = connect(socketPath(workbench.data)).on("error", () => {});
      socket.write(`${body}\n`);
      const [answer] = await Promise.race([once(socket, "data"), once(socket, "close").then(() => [])]);
      socket.destroy();
      outcomes.add(answer === undefined);
      if (answer) expect(answer.toString()).toMatch(/^\{.*"(unauthorized: |not_found").*\}\n$/);
    }),
    runs(200),
  );
  expect(outcomes).toEqual(new Set([true, false]));
  expect(textOf(await frontEnd.ask(toolCall(1, "echo")))).toBe('{"received":"{}"}');
});

test("mangled headers get a result or a refusal in JSON, and never a result without the token", async () => {
  const pieces = [...',;=*/" \t:[]@%', "q=0", "q=x", "=?base64?", "?=", "charset=utf-16"];
  const body = toolCall(1, "echo", {}, STATELESS);
  const { host: name, origin } = new URL(host.url);
  const good = { ...headersFor(tokens.http, body, STATELESS), host: name, origin };
  const changes = Object.entries(good).map(([name, value]) =>
    fc.option(mangledText(value as string, pieces), { nil: undefined }).map((sent) => ({
      [name]: sent?.replace(/[^\t\x20-\x7e\x80-\xff]/g, "\xff") ?? (name === "host" ? "a" : undefined),
    })),
  );
  const statuses = new Set<number>();
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(...changes), { minLength: 1, maxLength: 2 }), async (changed) => {
      const headers = Object.assign({ ...good }, ...changed);
      const reply = await sendHttp(host.url, { headers, body });
      statuses.add(reply.status);
      expect(outcomeOf(reply.body) === "result").toBe(reply.status === 200);
      if (reply.status === 200) expect(headers.authorization.split(/[ \t]/)).toContain(tokens.http);
    }),
    runs(300),
  );
  expect([...statuses].sort()).toEqual([200, 400, 401, 403, 406, 415]);
});

test("a mangled request line or framing gets a status or a closed connection, and the next is served", async () => {
  const body = line(message(1, "ping"));
  const { port } = new URL(host.url);
  const headers = { ...headersFor("wrong"), host: "localhost", "transfer-encoding": "chunked" };
  const head = ["POST /mcp HTTP/1.1", ...Object.entries(headers).map((header) => header.join(": "))].join("\r\n");
  const request = `${head}\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
  const pieces = ["\r\n", "\n", "\0", "%", "//", "?", " ", "\r\nContent-Length: 5\r\n", "\r\nExpect: 100-continue\r\n"];
  await fc.assert(
    fc.asyncProperty(mangledText(request, pieces), async (bytes) => {
      const answer = await text(connect(Number(port), "127.0.0.1").end(bytes)).catch(() => "");
      expect(answer).toMatch(/^(HTTP\/1\.1 [134]\d\d |$)/);
    }),
    runs(150),
  );
  expect((await post(host.url, tokens.http, message(1, "ping"))).status).toBe(200);
});

test("a cursor that was changed in any way is refused by name", async () => {
  const call = async (name: string, args: object) => (await post(host.url, tokens.http, toolCall(1, name, args))).body;
  for (const title of ["one", "two"]) await call("create_note", { title });
  const { nextCursor } = (await call("list_notes", { limit: 1 })).result.structuredContent;
  const signature = nextCursor.slice(nextCursor.indexOf("."));
  const cursors = fc.oneof(
    mangledText(nextCursor, [".", "=", " ", "+", "A"]),
    fc.json().map((position) => Buffer.from(position).toString("base64url") + signature),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.asyncProperty(cursors, async (cursor) => {
      fc.pre(cursor !== nextCursor && cursor !== "");
      expect(textOf(await call("list_notes", { cursor }))).toMatch(/^invalid_arguments: cursor: /);
    }),
    runs(200),
  );
  expect((await call("list_notes", { cursor: nextCursor })).result.structuredContent.items).toMatchObject([
    { title: "one" },
  ]);
});
