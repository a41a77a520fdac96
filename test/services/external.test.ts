import { readdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import type { TestClient } from "../harness/clients.js";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { exampleFiles, loopbackService } from "./example.js";

/** Shaped like no credential, so that only the config's own scrubbing can hide it. */
const KEY = 'plum/"tart"+fig';
const FORMS = [KEY, JSON.stringify(KEY).slice(1, -1), encodeURIComponent(KEY), btoa(KEY)];
const ECHO = FORMS.join(" ");

const MORE = {
  "billing/more.yaml": `
records: { note: { fields: { title: string } } }
tools:
  add_note: { description: Add a note., create: note }
  list_notes: { description: List notes., list: note }
  relay:
    description: Store a note, and then ask the service.
    handler: ./relay.ts
    external: true
    needs: [create:note]
    input: { path: string, crash?: boolean }
    timeout: 1m
  hurry: { description: Ask briefly., handler: ./hurry.ts, external: true, needs: [], timeout: 200ms }
  context: { description: Show the context., handler: ./context.ts, needs: [], output: { keys: "string[]", config: object } }`,
  "billing/relay.ts": `export default async ({ path, crash }, { records, fetch, config }) => {
    await records.note.create({ title: path });
    const text = await (await fetch(config.url + path)).text();
    if (crash) throw new Error(text);
    return [{ type: "text", text }];
  };`,
  "billing/hurry.ts": `export default (_, { fetch, config }) => fetch(config.url + "/hang");`,
  "billing/context.ts":
    "export default (_, context) => ({ keys: Object.keys(context).sort(), config: context.config });",
};

const hanging: ServerResponse[] = [];
const authorizations: unknown[] = [];
const service = await loopbackService(({ url = "", headers, socket }, response) => {
  authorizations.push(headers.authorization);
  if (url === "/hang") hanging.push(response);
  else if (url === "/drop") socket.destroy();
  else if (url.includes("in_gone")) response.writeHead(404).end();
  else if (url.includes("in_bad")) response.writeHead(500).end(ECHO);
  else if (url.includes("in_long")) response.end(JSON.stringify({ refundedCents: 1, note: "x".repeat(192) + KEY }));
  else response.end(url === "/echo" ? ECHO : JSON.stringify({ refundedCents: 500, note: ECHO, internal: 1 }));
});
afterAll(service.close);

const files = exampleFiles();
files["billing/spec.yaml"] = (files["billing/spec.yaml"] as string)
  .replace("resources: [invoice]", "resources: [invoice, note]")
  .replace("clerk: {", "clerk: { read: all, create: all,");
const server = TestServer.ofSpec(join(newFolder({ ...files, ...MORE }), "billing"));
let serving: Awaited<ReturnType<TestServer["serve"]>>;
let client: TestClient;

beforeAll(async () => {
  // Without the variables, which only serving needs.
  const token = await server.account("ada", "clerk");
  serving = await server.serve([], { env: { BILLING_URL: service.url, BILLING_KEY: `${KEY}\r\n` } });
  client = await server.connect(serving.url, token);
});

test("serve names every variable that is missing or wrong, and no value", async () => {
  const { status, stderr } = await server.run(["serve", "--port", "0"], { env: { BILLING_URL: "not a url" } });
  expect(status).toBe(1);
  expect(stderr).toMatch(/BILLING_URL: must have the format uri.*BILLING_KEY: is not set/);
  expect(stderr).not.toContain("not a url");
});

test("the key reaches the service, and its echo reaches no caller", async () => {
  const masked = "**** **** **** ****";
  expect(await client.call("refund", { invoice: "in_1" })).toEqual({ refundedCents: 500, note: masked });
  expect(authorizations.at(-1)).toBe(`Bearer ${KEY}`);
  expect((await client.call("refund", { invoice: "in_long" })).note).toMatch(/^x+\*{4}$/);
  expect(await client.refusal("refund", { invoice: "in_bad" })).toBe(
    `unavailable: Billing refused the refund: ${masked}`,
  );
  expect((await client.raw("relay", { path: "/echo" })).content).toEqual([{ type: "text", text: masked }]);
  expect(await client.refusal("relay", { path: "/echo", crash: true })).toMatch(/^internal: .*had done stands/);
  expect(await client.refusal("refund", { invoice: KEY })).toMatch(/^invalid_arguments/);
  await vi.waitFor(() => expect(serving.output.stderr).toContain(`Error: ${masked}`));
  expect(serving.output.stderr).toContain(`refund: Billing answered 500: ${masked}`);
});

test("a handler raises its own code, and a dead connection gives unavailable", async () => {
  expect(await client.refusal("refund", { invoice: "in_gone" })).toBe("not_found: There is no invoice in_gone.");
  expect(await client.refusal("relay", { path: "/drop" })).toMatch(/^unavailable: A service/);
});

test("only an external tool has fetch and is open-world", async () => {
  expect(await client.call("context")).toEqual({
    keys: ["ask", "caller", "config", "log", "progress", "records", "signal"],
    config: { url: service.url, key: "****" },
  });
  const { tools } = await client.sdk.listTools();
  const open = tools.filter(({ annotations }) => annotations?.openWorldHint).map(({ name }) => name);
  expect(open.sort()).toEqual(["hurry", "refund", "relay"]);
});

test("the time limit ends the request too", async () => {
  expect(await client.refusal("hurry")).toMatch(/^unavailable: .*time limit(?!.*nothing was changed)/);
  await vi.waitFor(() => expect(hanging.every(({ destroyed }) => destroyed)).toBe(true));
  hanging.length = 0;
});

test("a service that hangs holds no writer, and its call has one entry from start to end", async () => {
  const relays = async () => (await server.json(["audit"])).filter(({ tool }: { tool: string }) => tool === "relay");
  const stuck = client.raw("relay", { path: "/hang" });
  const response = await vi.waitUntil(() => hanging[0], { timeout: 9000 });
  await client.call("add_note", { title: "meanwhile" });
  const during = await relays();
  expect(during.at(-1)).toMatchObject({ outcome: "failed", reason: expect.stringMatching(/^unfinished/) });

  response.end("at last");
  expect((await stuck).content).toEqual([{ type: "text", text: "at last" }]);
  expect(await relays()).toEqual([
    ...during.slice(0, -1),
    { ...during.at(-1), outcome: "ok", reason: "", durationMs: expect.any(Number) },
  ]);
  // The notes of the two calls that failed afterwards are there too.
  expect((await client.call("list_notes")).items).toHaveLength(5);
});

test("no form of the key is in the log or the data folder", async () => {
  const { stderr } = await serving.stop();
  const stored = readdirSync(server.data, { withFileTypes: true }).filter((entry) => entry.isFile());
  const all = stderr + stored.map(({ name }) => readFileSync(join(server.data, name), "latin1")).join("");
  expect(all).toContain("Billing refused the refund");
  for (const part of ["plum", btoa(KEY)]) expect(all).not.toContain(part);
});
