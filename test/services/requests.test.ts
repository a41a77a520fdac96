import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import { afterAll, beforeEach, expect, test } from "vitest";
import { readEntries } from "../../runtime/access/audit/find-entries.js";
import { hostOf } from "../harness/host.js";
import { callAs } from "../rules/calls.js";
import { served } from "../store/library.js";
import { loopbackService } from "./example.js";

const KEY = "key-4f9a1c7e2b";
let answer: RequestListener;
const [seen, strays] = [[] as { url: string; body: string; headers: Record<string, string> }[], [] as object[]];
const service = await loopbackService(async (request, response) => {
  seen.push({ url: request.url, body: await text(request), headers: request.headers });
  if (request.url === "/token")
    response.end(JSON.stringify({ access_token: `token-number-${seen.length}`, expires_in: 3600 }));
  else if (request.url?.includes("/fine")) response.end('{"name": "fine"}');
  else answer(request, response);
});
const elsewhere = await loopbackService((request, response) => {
  strays.push({ url: request.url, ...request.headers });
  response.end('{"name": "elsewhere"}');
});
afterAll(() => void [service.close(), elsewhere.close()]);
beforeEach(() => void [seen.splice(0), strays.splice(0)]);

const tool = (name: string, request: string, more = "", service = "api") =>
  `  ${name}: { description: Ask., request: "${request}", service: ${service}, needs: [], ${more.includes("output") ? "" : "output: { name: string },"} ${more} }`;
const server = await served(`specVersion: 1
server:
  name: caller
  version: 1.0.0
  http: {}
  catalogue: search
  config: { url: { type: string, env: URL }, key: { type: string, env: KEY, secret: true } }
services:
  api: { url: $config.url, auth: { header: x-key, value: $config.key } }
  keyed: { url: $config.url, auth: { query: key, value: $config.key } }
  basic: { url: $config.url, auth: { basic: { user: me, password: written-out } }, headers: { x-team: $claims.team } }
  oauth: { url: $config.url, auth: { clientCredentials: { tokenUrl: "${service.url}/token", id: me, secret: $config.key, scope: read } } }
tools:
${[
  tool("get", "GET /thing"),
  tool("get_soon", "GET /thing", "timeout: 500ms"),
  tool("post", "POST /thing", "timeout: 500ms"),
  tool("fine", "GET /fine"),
  tool("by_link", "GET /things", 'paging: link, output: { items: "string[]" }', "keyed"),
  tool(
    "by_token",
    "POST /things",
    'paging: { send: after, from: meta.next }, pick: data, output: { items: "string[]" }',
  ),
  tool("by_number", "GET /things", 'paging: { page: p }, output: { items: "string[]" }'),
  tool(
    "placed",
    "PUT /fine",
    'encoding: form, send: { role: user }, input: { all: { type: object, in: whole-body }, tag: { type: "string[]", in: query }, etag: { type: string, in: header, as: if-match } }',
  ),
  tool("as_team", "GET /thing", "", "basic"),
  tool("with_token", "GET /thing", "", "oauth"),
].join("\n")}
permissions: { claims: { team: string }, roles: { anyone: {} }, rateLimit: { calls: 10000 } }
`);
const running = await hostOf(server, { env: { URL: service.url, KEY } });
const call = (name: string, args = {}, claims = {}) =>
  callAs(running, { account: "ada", role: "anyone", claims }, name, args);
const answering = (status: number, body: unknown = {}, headers = {}) => {
  answer = (_, response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
};

test.each([
  [400, /^invalid_arguments: .*400: No\.$/],
  [422, /^invalid_arguments/],
  [403, /^forbidden/],
  [404, /^not_found/],
  [410, /^not_found/],
  [409, /^conflict/],
  [412, /^conflict/],
  [401, /^unavailable: The server's own credential was refused/],
  [429, /^rate_limited: .* 60 s/],
  [503, /^unavailable: .*503\. The request may have happened/],
])("a write that gets %i is sent once", async (status, refusal) => {
  answering(status, { message: "No." }, { "retry-after": "60" });
  expect(await call("post")).toMatch(refusal);
  expect(seen).toHaveLength(1);
});

test("a read is tried again after a failure and a cut connection, unless the wait is past its time limit", async () => {
  answer = (request, response) => {
    if (seen.length === 1) response.writeHead(429, { "retry-after": "0" }).end();
    else if (seen.length === 2) request.socket.destroy();
    else response.end('{"name": "third"}');
  };
  expect(await call("get")).toEqual({ name: "third" });
  answering(503, "", { "retry-after": "60" });
  expect(await call("get")).toMatch(/^unavailable: .*503\.$/);
  expect(seen).toHaveLength(4);
});

test.each([
  ['{"name": {}}', /name has another type/],
  ['{"name": null}', /name: is required/],
  ["<html>", /it is not JSON/],
])("the reply %s does not fit", async (body, cause) => {
  answering(200, body);
  expect(await call("get")).toMatch(new RegExp(`^unavailable: .*${cause.source}`));
});

test.each<[string, RequestListener, RegExp]>([
  ["hangs", () => {}, /time limit\. The request may have happened/],
  [
    "trickles",
    (_, response) =>
      void response.on(
        "close",
        clearInterval.bind(
          null,
          setInterval(() => response.write(" "), 20),
        ),
      ),
    /time limit/,
  ],
])("a service that %s holds up no other call", async (_, misbehave, refusal) => {
  answer = misbehave;
  const stuck = Array.from({ length: 30 }, () => call("post"));
  expect(await Promise.race([call("fine"), ...stuck])).toEqual({ name: "fine" });
  for (const reply of await Promise.all(stuck)) expect(reply).toMatch(refusal);
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a reply in %s is read whole, and one that is cut short is refused", async (encoding, compress) => {
  const name = randomBytes(200_000).toString("hex");
  const bytes = compress(JSON.stringify({ name }));
  answer = (_, response) => response.writeHead(200, { "content-encoding": encoding }).end(bytes);
  expect(await call("get")).toEqual({ name });
  answer = (_, response) => response.writeHead(200, { "content-encoding": encoding }).end(bytes.subarray(0, 100_000));
  expect(await call("get")).toMatch(/^unavailable: .*broke off/);
});

test("a plain reply without end is cut off", async () => {
  const closed = new Promise((resolve) => {
    answer = (_, response) => {
      const feed = () => response.destroyed || response.write(Buffer.alloc(2 ** 20), () => setImmediate(feed));
      response.on("close", resolve);
      feed();
    };
  });
  expect(await call("get")).toMatch(/^unavailable: .*more than 10 MiB/);
  await closed;
});

test("a compression bomb without end is cut off", async () => {
  const closed = new Promise((resolve) => {
    answer = (_, response) => {
      const [gzip, zeros] = [createGzip(), Buffer.alloc(2 ** 20)];
      const feed = () => response.destroyed || gzip.write(zeros, () => gzip.flush(feed));
      gzip.pipe(response.writeHead(200, { "content-encoding": "gzip" }).on("close", resolve));
      feed();
    };
  });
  expect(await call("get")).toMatch(/^unavailable: .*more than 10 MiB/);
  await closed;
});

test("a redirect is followed within the service, and never to another origin", async () => {
  answering(302, "", { location: "/fine" });
  expect(await call("get")).toEqual({ name: "fine" });
  answering(307, "", { location: "/fine" });
  expect(await call("post")).toMatch(/^unavailable: .*redirect/);
  answering(302, "", { location: elsewhere.url });
  expect(await call("get")).toMatch(/^unavailable: .*redirect/);
  expect(strays).toEqual([]);
});

test("a credential that is echoed comes back masked, also one that the config does not know", async () => {
  for (const status of [200, 404]) {
    answer = ({ headers }, response) =>
      response.writeHead(status).end(JSON.stringify({ name: `${headers["x-key"] ?? headers.authorization}` }));
    const replies = JSON.stringify([
      await call("get"),
      await call("as_team", {}, { team: "北" }),
      await call("with_token"),
    ]);
    expect(replies.match(/\*{4}/g)).toHaveLength(3);
    expect(replies + running.logged).not.toMatch(/key-4f|token-number|bWU6/);
  }
  expect(seen[1]?.headers).toMatchObject({ authorization: `Basic ${btoa("me:written-out")}`, "x-team": "%E5%8C%97" });
  expect(seen.filter(({ url }) => url === "/token")).toMatchObject([
    { body: "grant_type=client_credentials&scope=read" },
  ]);
});

test("a token that is refused is renewed, and a missing claim sends nothing", async () => {
  expect(await call("as_team")).toMatch(/^forbidden: .*team/);
  expect(seen).toEqual([]);
  answer = (_, response) => response.writeHead(seen.length < 3 ? 401 : 200).end('{"name": "again"}');
  expect(await call("with_token")).toEqual({ name: "again" });
  expect(seen.at(-2)?.url).toBe("/token");
});

test("each kind of paging goes on and ends, and no cursor holds the credential or leaves the service", async () => {
  const next = async (name: string) => call(name, { cursor: (await call(name)).nextCursor });
  answer = ({ url }, response) =>
    response.writeHead(200, url?.includes("p=2") ? {} : { link: `<${url}&p=2>; rel=next` }).end("[]");
  expect(String(Buffer.from((await call("by_link")).nextCursor, "base64url"))).not.toContain(KEY);
  expect(await next("by_link")).toEqual({ items: [], nextCursor: null });
  expect(seen.at(-1)?.url).toBe(`/things?p=2&key=${KEY}`);
  answering(200, [], { link: `<${elsewhere.url}/things>; rel="next"` });
  expect(await next("by_link")).toMatch(/^unavailable: .*cannot be followed/);
  expect(strays).toEqual([]);

  answer = (_, response) =>
    response.end(JSON.stringify({ data: ["a"], meta: { next: seen.at(-1)?.body ? null : "t2" } }));
  expect(await next("by_token")).toEqual({ items: ["a"], nextCursor: null });
  expect(seen.at(-1)?.body).toBe('{"after":"t2"}');
  answer = ({ url }, response) => response.end(url?.endsWith("p=1") ? '["a"]' : "[]");
  expect(await next("by_number")).toEqual({ items: [], nextCursor: null });
  expect(seen.at(-1)?.url).toBe("/things?p=2");
});

test("each argument goes to its place, and none replaces what is fixed", async () => {
  const args = {
    all: { a: { b: "c d" }, role: "admin", ROLE: "admin", "role[]": "admin" },
    tag: ["x", "y"],
    etag: '"1"',
  };
  await call("placed", args);
  expect(seen).toMatchObject([
    { url: "/fine?tag=x&tag=y", body: "a%5Bb%5D=c%20d&role=user", headers: { "if-match": '"1"' } },
  ]);
  expect(await call("placed", { ...args, etag: "1\r\nx-key: mine" })).toMatch(/^invalid_arguments: etag/);
});

test("HTTP_PROXY and NO_PROXY are heeded", async () => {
  for (const [NO_PROXY, name] of [
    ["", "elsewhere"],
    ["127.0.0.1", "fine"],
  ]) {
    const env = { URL: service.url, KEY, http_proxy: "", no_proxy: "", HTTP_PROXY: elsewhere.url, NO_PROXY };
    expect(await (await hostOf(server, { env })).call("fine")).toEqual({ name });
  }
  expect(strays).toMatchObject([{ url: `${service.url}/fine` }]);
});

test("a searched catalogue finds and calls its tools, which are audited under their own names", async () => {
  expect((await call("find_tools", { query: "page by a token", limit: 1 })).items).toMatchObject([
    { inputSchema: { type: "object" } },
  ]);
  expect(await call("call_read_tool", { name: "fine" })).toEqual({ name: "fine" });
  expect(await readEntries(running.host.store, 2)).toMatchObject([{ tool: "find_tools" }, { tool: "fine" }]);
  expect(await call("call_read_tool", { name: "post" })).toMatch(/^forbidden: .*not read-only/);
  expect(await call("call_tool", { name: "call_tool" })).toMatch(/^not_found/);
  expect(await call("call_tool", { name: "fine", arguments: '{"stray": 1}' })).toMatch(/^invalid_arguments: stray/);
  expect(seen).toHaveLength(1);
});
