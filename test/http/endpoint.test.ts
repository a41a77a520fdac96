import { beforeAll, describe, expect, test } from "vitest";
import {
  HANDSHAKE,
  headersFor,
  initialize,
  message,
  post,
  type RawRequest,
  STATELESS,
  sendHttp,
  toolCall,
} from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";

const raindrop = ResidentServer.built("raindrop");
const PING = message(1, "ping");
let host: Awaited<ReturnType<typeof raindrop.serve>>;
let token: string;
let spentToken: string;
let trickled: ReturnType<typeof sendHttp>;

const ping = ({ headers, ...request }: RawRequest = {}) =>
  sendHttp(host.url, { headers: { ...headersFor(token), ...headers }, body: PING, ...request });

beforeAll(async () => {
  host = await raindrop.serve();
  token = await raindrop.account("ada");
  trickled = ping({ headers: { "content-length": "100" }, body: "{", keepsSending: true });
});

test("an account's 121st request in a minute is refused, over all its tokens and whatever the method", async () => {
  const tokens = [
    await raindrop.account("busy"),
    await raindrop.ok(["token", "create", "--account", "busy", "--name", "second", "--days", "30"]),
  ];
  const messages = [PING, message(undefined, "notifications/initialized"), toolCall(1, "list_entries")];
  const replies = await Promise.all(
    Array.from({ length: 121 }, (_, index) => post(host.url, tokens[index % 2], messages[index % 3])),
  );
  const refused = replies.filter(({ status }) => status >= 400);
  expect(refused).toMatchObject([{ status: 429, headers: { "retry-after": expect.stringMatching(/^[1-6]?\d$/) } }]);
  expect((await ping()).status).toBe(200);
  spentToken = tokens[0];
});

describe("the checks run in order", () => {
  const bearer = (secret: string) => ({ headers: { authorization: `Bearer ${secret}` } });
  const CHECKS: [string, () => RawRequest, object][] = [
    // From a foreign origin it is 403 too.
    [
      "another method",
      () => ({ method: "PUT", headers: { origin: undefined } }),
      { status: 405, headers: { allow: "POST" } },
    ],
    ["a large body", () => ({ body: " ".repeat(65_537) }), { status: 413 }],
    ["a foreign origin", () => ({ headers: { origin: "https://evil.example" } }), { status: 403 }],
    ["a query string", () => ({ path: `/mcp?token=${token}` }), { status: 422 }],
    ["a wrong token", () => bearer("wrong"), { status: 401, headers: { "www-authenticate": "Bearer" } }],
    ["a spent limit", () => bearer(spentToken), { status: 429 }],
    ["another content type", () => ({ headers: { "content-type": "text/plain" } }), { status: 415 }],
    ["a narrow Accept", () => ({ headers: { accept: "application/json" } }), { status: 406 }],
    ["bad JSON", () => ({ body: "{" }), { status: 400, body: { error: { code: -32700 } } }],
    ["a batch", () => ({ body: [PING] }), { status: 400, body: { error: { code: -32600 } } }],
    ["no revision", () => ({ headers: { "mcp-protocol-version": undefined } }), { status: 400 }],
    ["a notification", () => ({ body: message(undefined, "notifications/initialized") }), { status: 202, body: "" }],
  ];

  test.each(CHECKS.map(([name], index) => [name, index] as const))("%s, with all that follows", async (_, index) => {
    const faults = CHECKS.slice(index)
      .map(([, fault]) => fault())
      .reverse();
    const headers = Object.assign({}, ...faults.map((fault) => fault.headers));
    const reply = await ping(Object.assign({}, ...faults, { headers }));
    expect(reply).toMatchObject(CHECKS[index][2]);
    expect(reply.headers["cache-control"]).toBe("no-store");
  });
});

test.each<[RawRequest, number]>([
  ...["GET", "DELETE", "HEAD", "OPTIONS", "PATCH"].map((method): [RawRequest, number] => [{ method, body: "" }, 405]),
  [{ headers: { "content-length": "1000000000" }, keepsSending: true }, 413],
  [{ headers: { host: "evil.example" } }, 403],
  [{ headers: { host: "localhost.evil.example" } }, 403],
  [{ headers: { origin: "null" } }, 403],
  [{ path: "/mcp?" }, 422],
  [{ headers: { authorization: undefined } }, 401],
  [{ headers: { "content-type": undefined } }, 415],
  [{ headers: { accept: undefined } }, 406],
  [{ headers: { accept: "text/event-stream" } }, 406],
  [{ headers: { accept: "*/*, text/event-stream;q=0" } }, 406],
  [{ body: "" }, 400],
  [{ headers: { "mcp-protocol-version": "2025-06-18" } }, 400],
  [{ headers: { "mcp-protocol-version": STATELESS } }, 400],
  [{ headers: { "content-type": "Application/JSON; charset=utf-8" } }, 200],
  [{ headers: { accept: "text/event-stream;q=0.5,application/json;q=0.9" } }, 200],
  [{ headers: { accept: "*/*" } }, 200],
  [{ headers: { "mcp-session-id": "stray" } }, 200],
  [{ headers: { host: "localhost" } }, 200],
  [{ path: "/mcp/" }, 200],
  [{ body: `\ufeff${JSON.stringify(PING)}` }, 200],
])("%o gets %i", async (request, status) => {
  const reply = await ping(request);
  expect(reply).toMatchObject({ status, headers: { "cache-control": "no-store" } });
  expect(reply.headers).not.toHaveProperty("mcp-session-id");
});

test("a body of just the limit is served, and a streamed one is refused as it passes it", async () => {
  expect((await ping({ body: JSON.stringify(PING).padEnd(65_536) })).status).toBe(200);
  expect((await ping({ body: " ".repeat(65_537), keepsSending: true })).status).toBe(413);
  expect((await ping({ body: Buffer.alloc(8_000_000) })).status).toBe(413);
});

test("a token counts as a bearer token, in either case, and in no other way", async () => {
  expect((await ping({ headers: { authorization: `bearer ${token}` } })).status).toBe(200);
  for (const authorization of [undefined, token, `Basic ${token}`, `Bearer ${token}x`]) {
    expect((await ping({ headers: { authorization, cookie: `raindrop_session=${token}` } })).status).toBe(401);
  }
  expect(host.output.stderr + (await raindrop.ok(["audit", "--json"]))).not.toContain(token);
});

test.each(["/.well-known/oauth-protected-resource/mcp", "/.well-known/openid-configuration"])(
  "a probe of %s gets 404 as JSON",
  async (path) => {
    const reply = await sendHttp(host.url, { method: "GET", path, headers: { accept: "text/html,*/*" } });
    expect(reply).toMatchObject({ status: 404, body: { error: {} } });
  },
);

test.each(["2024-11-05", STATELESS, "next"])("initialize with %s gets the one revision", async (revision) => {
  const { params } = initialize(revision);
  for (const header of [undefined, revision]) {
    const body = message(1, "initialize", { ...params, _meta: { progressToken: 1 } });
    const reply = await ping({ headers: { "mcp-protocol-version": header }, body });
    expect(reply.body.result.protocolVersion).toBe(HANDSHAKE);
  }
});

test("a probe for 2026-07-28 is refused, and the SDK's client falls back", async () => {
  expect((await post(host.url, token, message(1, "server/discover", {}, STATELESS), STATELESS)).status).toBe(400);
  expect((await raindrop.connect(host.url, token)).sdk.getNegotiatedProtocolVersion()).toBe(HANDSHAKE);
});

test("a body that stopped is timed out, and all the above was served meanwhile", async () => {
  expect(await trickled).toMatchObject({ status: 408, headers: { connection: "close" } });
});
