import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import type { Report } from "../../runtime/testing/foreign/report.js";
import { checkSchemas } from "../../runtime/testing/foreign/schema-rules.js";
import type { Target } from "../../runtime/testing/foreign/target.js";
import { type ForeignOptions, testForeign } from "../../runtime/testing/foreign/test-foreign.js";
import { start, toolwright } from "../harness/processes.js";

const PLANTED = fileURLToPath(new URL("planted-server.mjs", import.meta.url));

async function overHttp(...faults: string[]) {
  const { child, output } = start([PLANTED, "http", ...faults]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return { url: output.stdout.trim(), headers: ["Authorization: Bearer open-sesame"] };
}

const overStdio = (...faults: string[]) => ({ command: [process.execPath, PLANTED, "stdio", ...faults] });

async function faultsOf(target: Target, options: ForeignOptions = {}) {
  const { text, failed } = await testForeign(target, { ...options, reporter: "json" });
  const faults = (JSON.parse(text) as Report).findings.filter(({ severity }) => severity === "fault");
  expect(failed).toBe(faults.length > 0);
  return faults.map(({ tool = "", message }) => `${tool} ${message}`.trim());
}

test("a sound server passes, and only its read-only tools are called", async () => {
  const target = await overHttp("write");
  const { text, failed } = await testForeign(target, { skip: ["halve"] });
  expect(text).toMatch(/called measure: [1-9]\d* accepted, [1-9]\d* refused/);
  expect(text).toMatch(/left out halve: named by --skip\nleft out tag: not marked readOnlyHint/);
  expect(text).toContain("0 faults and 0 warnings");
  expect(failed).toBe(false);

  expect(await faultsOf(target, { allowWrites: true, runs: 1 })).toEqual([
    expect.stringMatching(/^tag .*A write was made/),
  ]);
  await expect(testForeign(target, { skip: ["halv"] })).rejects.toThrow("No tool was called");
  const refusal = await testForeign({ ...target, headers: ["Authorization: Bearer wrong-word"] }, {}).catch(String);
  expect(refusal).toMatch(/HTTP 401.*--header/s);
  expect(refusal).not.toContain("wrong-word");
  await expect(testForeign({ ...target, headers: ["Bearer x"] }, {})).rejects.toThrow("number 1 is not a header");
});

test("each planted fault is found over HTTP, although one of them ends the server", async () => {
  expect(await faultsOf(await overHttp("unvalidated", "output", "crash", "schema"))).toEqual([
    "tag clients reject its input schema: tags is an array without items",
    "halve gave a result that breaks its output schema: /half must be integer",
    expect.stringMatching(/^repeat does not validate its input.*required of times, type of times, minimum of times/),
    expect.stringMatching(/^measure crashed the server.*60000 characters in note.text/),
  ]);
});

test("a command is started again after each crash", async () => {
  const { status, stdout } = await toolwright([
    "test",
    "--runs",
    "2",
    "--reporter",
    "junit",
    "--",
    ...overStdio("crash").command,
  ]);
  expect(stdout).toContain('tests="5" failures="1" errors="0" skipped="1"');
  expect(stdout).toContain("measure: crashed the server");
  expect(status).toBe(1);
});

test("an exception on long text and a server that broken JSON ends are faults", async () => {
  const faults = await faultsOf(overStdio("throw", "framing"), { runs: 2 });
  expect(faults[0]).toMatch(/^measure gave internal error -32603.*too long/);
  expect(faults[1]).toBe("a message that is not JSON stops the server");
});

test("a command that is no server is refused with its last words", async () => {
  const command = [process.execPath, "-e", "console.error('no key is set'); process.exit(1)"];
  await expect(testForeign({ command }, {})).rejects.toThrow(/No MCP server answered.*no key is set/);
  await expect(testForeign({ command: ["./no-such-program"] }, {})).rejects.toThrow("ENOENT");
});

const withArgument = (a: unknown) => ({ type: "object", properties: { a } });

test.each<[string, unknown]>([
  ["not an object", undefined],
  ["root has no properties", { type: "object" }],
  ["root is not type: object", { type: "array", properties: {} }],
  ["root has oneOf", { ...withArgument({ type: "string" }), oneOf: [{ type: "object" }] }],
  ["a has a $ref", { ...withArgument({ $ref: "#/$defs/a" }), $defs: { a: {} } }],
  ["a has a list of types", withArgument({ type: ["string", "null"] })],
  ["a has no plain type", withArgument({ anyOf: [{ type: "string" }] })],
  ["a[] has an enum of numbers", withArgument({ type: "array", items: { type: "integer", enum: [1] } })],
  ["a.a has format: uri", withArgument(withArgument({ type: "string", format: "uri" }))],
  ["lookaround", withArgument({ type: "string", pattern: "^(?!x)" })],
  ["not valid JSON Schema", withArgument({ type: "text" })],
])("a schema is a fault when: %s", (words, inputSchema) => {
  expect(checkSchemas([{ name: "act", inputSchema }])).toMatchObject([
    { severity: "fault", tool: "act", message: expect.stringContaining(words) },
  ]);
});

test("a name is a fault if providers refuse it or it is listed twice, and a warning if it is only unwise", () => {
  const tools = ["a b", "ok", "ok", "get-Sum"].map((name) => ({ name, inputSchema: withArgument({ type: "string" }) }));
  expect(checkSchemas(tools).map(({ severity, tool }) => `${severity} ${tool}`)).toEqual([
    "fault a b",
    "fault ok",
    "warning undefined",
  ]);
});
