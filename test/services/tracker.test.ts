import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { TestClient } from "../harness/clients.js";
import { ResidentServer } from "../harness/resident-server.js";
import { loopbackService } from "./example.js";

const KEY = "key-4f9a1c7e2b";
const issue = (number: number) => ({
  number,
  title: `Issue ${number}`,
  state: "open",
  body: null,
  internal: "not declared",
});
const seen: { line: string; body: string; headers: object }[] = [];

const service = await loopbackService(async (request, response) => {
  const { method, url = "", headers } = request;
  seen.push({ line: `${method} ${url}`, body: await text(request), headers });
  const json = (body: unknown, more = {}) =>
    response.writeHead(200, { "content-type": "application/json", ...more }).end(JSON.stringify(body));
  if (url.includes("/files/"))
    response.writeHead(200, { "content-type": "text/plain; charset=iso-8859-1" }).end(Buffer.from("café", "latin1"));
  else if (url.includes("refunds")) response.end('{ "id": 12345678901234567890 }');
  else if (method !== "GET") json(issue(7));
  else if (url.includes("page=2")) json([issue(2)]);
  else
    json([issue(1)], {
      link: `</api/projects/site/issues?page=1>; rel="first", <${service.url}/api/projects/site/issues?page=2>; rel="next"`,
    });
});
afterAll(service.close);

const server = ResidentServer.built("tracker");
let writer: TestClient;
let admin: TestClient;
beforeAll(async () => {
  const { url } = await server.serve([], { env: { TRACKER_URL: `${service.url}/api/`, TRACKER_KEY: KEY } });
  writer = await server.connect(url, await server.account("ada"));
  admin = await server.connect(url, await server.account("bob", "admin"));
  await server.ok(["account", "set", "ada", "--claim", 'projects=["site"]']);
});

test("a list is paged by its links, for this caller and these arguments only", async () => {
  const args = { project: "site", labels: ["a b", "c"] };
  const first = await writer.call("list_issues", args);
  expect(first.items).toEqual([{ number: 1, title: "Issue 1", state: "open" }]);
  expect(seen.at(-1)).toMatchObject({
    line: "GET /api/projects/site/issues?labels=a%20b%2Cc",
    headers: { authorization: `Bearer ${KEY}`, "x-api-version": "2" },
  });
  const cursor = first.nextCursor;
  expect(await writer.call("list_issues", { ...args, cursor })).toMatchObject({
    items: [{ number: 2 }],
    nextCursor: null,
  });
  expect(await writer.refusal("list_issues", { project: "other", cursor })).toMatch(/^invalid_arguments: cursor/);
  expect(await admin.refusal("list_issues", { ...args, cursor })).toMatch(/^invalid_arguments: cursor/);
});

test("a writer is kept to their own projects, and a refused call sends nothing", async () => {
  await writer.call("close_issue", { project: "site", number: 7 });
  expect(seen.at(-1)).toMatchObject({
    line: "PATCH /api/projects/site/issues/7",
    body: '{"state":"closed","closedBy":"ada"}',
  });
  seen.length = 0;
  expect(await writer.refusal("close_issue", { project: "billing", number: 7 })).toMatch(
    /^forbidden: The rule own-projects/,
  );
  expect(await writer.refusal("get_issue", { project: "..", number: 7 })).toMatch(/^invalid_arguments: project/);
  expect(await writer.refusal("read_file", { project: "site", path: "docs/../../x" })).toMatch(
    /^invalid_arguments: path/,
  );
  expect(seen).toEqual([]);
});

test("a path keeps its slashes only where the spec says, and a reply without output is text", async () => {
  expect((await writer.raw("read_file", { project: "a/b?", path: "docs/read me.md" })).content).toEqual([
    { type: "text", text: "café" },
  ]);
  expect(seen.at(-1)?.line).toBe("GET /api/projects/a%2Fb%3F/files/docs/read%20me.md");
});

test("a refund asks first, and a long id keeps every digit", async () => {
  seen.length = 0;
  const args = { invoice: "in_1", cents: 500 };
  const [, id] = /approvals allow (\S+)/.exec(await admin.refusal("refund", args)) ?? [];
  expect(seen).toEqual([]);
  await server.ok(["approvals", "allow", id]);
  expect(await admin.call("refund", args)).toEqual({ id: "12345678901234567890" });
  expect(seen).toMatchObject([{ line: "POST /api/invoices/in_1/refunds", body: "amount=500" }]);
});
