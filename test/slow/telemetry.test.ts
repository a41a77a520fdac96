import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { freePort } from "../databases/servers.js";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";
import { loopbackService } from "../services/example.js";

const [IN_META, IN_HEADER, CALLERS_SPAN] = ["a".repeat(32), "b".repeat(32), "c".repeat(16)];
const under = (trace: string) => `00-${trace}-${CALLERS_SPAN}-01`;
const [exported, carried] = [[] as string[], [] as unknown[]];
const collector = await loopbackService(async (request, response) => {
  if (request.url === "/v1/traces") exported.push(await text(request));
  else carried.push(request.headers.traceparent);
  response.end(request.url === "/v1/traces" ? "{}" : '{ "number": 7, "title": "a-result", "state": "open" }');
});
afterAll(collector.close);

const OTEL = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
const spansOf = (trace: string) =>
  exported
    .flatMap((batch) =>
      JSON.parse(batch).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)),
    )
    .filter(({ traceId }) => traceId === trace);

async function post(url: string, token: string, params: object, headers = {}) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  const response = await fetch(url, {
    method: "POST",
    body,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
  });
  return response.text();
}

test("a call's spans arrive by OTLP under the caller's trace, with no argument, result or token", async () => {
  const server = ResidentServer.built("tracker");
  const token = await server.account("ada");
  const { url, stop } = await server.serve([], {
    env: { ...OTEL, TRACKER_URL: collector.url, TRACKER_KEY: "the-servers-key" },
  });
  const call = { name: "get_issue", arguments: { project: "an-argument", number: 7 } };
  await post(url, token, { ...call, _meta: { traceparent: under(IN_META) } }, { traceparent: under(IN_HEADER) });
  await post(
    url,
    token,
    { name: "made-up-name", _meta: { traceparent: { toString: 1 } } },
    { traceparent: under(IN_HEADER) },
  );
  await stop();

  const spans = spansOf(IN_META);
  const [request, outgoing] = ["tools/call get_issue", "GET"].map((wanted) =>
    spans.find(({ name }) => name === wanted),
  );
  expect(request).toMatchObject({ parentSpanId: CALLERS_SPAN, kind: 2 });
  expect(request.attributes).toContainEqual({ key: "gen_ai.tool.name", value: { stringValue: "get_issue" } });
  expect(spans.filter(({ parentSpanId }) => parentSpanId === request.spanId).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["SELECT", "GET"]),
  );
  expect(carried).toEqual([`00-${IN_META}-${outgoing.spanId}-01`]);
  expect(spansOf(IN_HEADER)).toContainEqual(expect.objectContaining({ name: "tools/call", status: { code: 2 } }));
  expect(exported.join()).not.toMatch(new RegExp(`an-argument|a-result|the-servers-key|made-up-name|${token}`));
});

test("over stdio the trace comes from _meta, and the export is protobuf by default", async () => {
  const server = ResidentServer.built("novara");
  const { stop } = await server.serve([], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url } });
  const { client } = await server.admitPipe("list_items");
  await client.sdk.callTool({ name: "list_items", _meta: { traceparent: under("64".repeat(16)) } });
  await stop();
  // Those sixteen bytes are the letter d.
  expect(exported.at(-1)).toMatch(/d{16}[\s\S]{0,40}tools\/call list_items/);
});

test("promtool accepts the metrics, no caller adds a label, and the audit log is copied through a rotation", async () => {
  const [server, file, port] = [ResidentServer.built("helpdesk"), join(newFolder(), "audit.jsonl"), await freePort()];
  const token = await server.account("ada", "agent");
  const { url, stop } = await server.serve(["--metrics-port", `${port}`, "--audit-log", file]);
  await post(url, token, { name: "list_tickets" });
  renameSync(file, `${file}.1`);
  await post(url, token, { name: "made-up-name" });
  await post(url, "wrong", { name: "list_tickets" });
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  await stop();

  execFileSync("promtool", ["check", "metrics"], { input: metrics });
  expect(
    metrics
      .split("\n")
      .filter((line) => /^toolwright_(calls|refusals)_total/.test(line))
      .sort(),
  ).toEqual([
    'toolwright_calls_total{tool="(other)",outcome="refused"} 1',
    'toolwright_calls_total{tool="list_tickets",outcome="ok"} 1',
    'toolwright_calls_total{tool="list_tickets",outcome="refused"} 1',
    'toolwright_refusals_total{code="not_found"} 1',
    'toolwright_refusals_total{code="unauthorized"} 1',
  ]);
  expect(metrics).toContain('toolwright_call_duration_seconds_count{tool="list_tickets"} 2');

  const lines = [`${file}.1`, file]
    .flatMap((path) => readFileSync(path, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject(await server.json(["audit", "--limit", "3"]));
  expect(new Set(lines.map(({ requestId }) => requestId)).size).toBe(3);
  expect(lines[0].durationMs).toBeGreaterThan(0);
});
