import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { TestClient } from "../harness/clients.js";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";

const SPEC = `specVersion: 1
server: { name: strays, version: 1.0.0, http: {} }
records:
  note: { fields: { title: string } }
tools:
  list_notes: { description: List the notes., list: note }
  misbehave:
    description: Write a note, and fail where no caller can catch it.
    handler: ./misbehave.ts
    needs: [create:note]
    input: { how: string, waits: boolean, pin: { type: string, secret: true } }
  bystand: { description: Answer once the other tool has failed., handler: ./bystand.ts, needs: [] }
permissions:
  roles: { user: { read: all, create: all } }
  defaultRole: user
`;

const MISBEHAVE = `import { createReadStream } from "node:fs";
import { createServer, connect } from "node:net";
import { ToolError } from "toolwright/runtime";

process.on("SIGUSR2", () => { throw new Error("nobody's"); });

export default async ({ how, waits, pin }, { records, signal }) => {
  const fail = () => { throw new Error(how + " " + pin); };
  await records.note.create({ title: how });
  ({
    timer: () => setTimeout(fail, 20),
    stream: () => createReadStream("/no/such/stream/" + pin),
    rejection: () => setTimeout(async () => fail(), 20),
    microtask: () => setTimeout(() => queueMicrotask(fail), 20),
    refusal: () => setTimeout(() => { throw new ToolError("forbidden", how + " " + pin); }, 20),
    late: () => setTimeout(() => setTimeout(() => process.nextTick(fail), 10), 1500),
    socket() {
      const server = createServer((peer) => setTimeout(() => peer.end(), 20)).listen(0, "127.0.0.1", () =>
        connect(server.address().port, "127.0.0.1").resume().on("close", () => server.close() && fail()));
    },
    listener() {
      signal.addEventListener("abort", fail);
      setTimeout(() => { throw null; }, 20);
    },
  })[how]();
  if (waits) await new Promise((resolve) => setTimeout(resolve, 9000).unref());
  return [{ type: "text", text: "done" }];
};`;

const BYSTAND = `export default () => new Promise((done) => setTimeout(done, 200, [{ type: "text", text: "fine" }]));`;

const server = TestServer.ofSpec(
  join(newFolder({ "spec.yaml": SPEC, "misbehave.ts": MISBEHAVE, "bystand.ts": BYSTAND }), "spec.yaml"),
);
const pin = "pin-4321";
let host: Awaited<ReturnType<TestServer["serve"]>>;
let client: TestClient;

beforeAll(async () => {
  const token = await server.account("ada");
  host = await server.serve();
  client = await server.connect(host.url, token);
});

const logged = (how: string) =>
  expect.poll(() => host.output.stderr, { timeout: 10_000 }).toMatch(new RegExp(`misbehave: [^\\n]*${how}.\\*{4}`));

test.each(["timer", "stream", "rejection", "microtask", "refusal", "socket", "listener"])(
  "an error in a handler's %s fails and undoes that call alone",
  async (how) => {
    const [other, own] = await Promise.all([
      client.raw("bystand"),
      client.refusal("misbehave", { how, waits: true, pin }),
    ]);
    expect(own).toMatch(/^internal: .*Nothing was changed/);
    expect(other.content).toEqual([{ type: "text", text: "fine" }]);
    expect((await client.call("list_notes")).items).toEqual([]);
    await logged(how);
  },
);

test("one that comes long after its call is logged, and the call stands", async () => {
  expect((await client.raw("misbehave", { how: "late", waits: false, pin })).isError).toBeFalsy();
  await logged("late");
  expect((await client.call("list_notes")).items).toHaveLength(1);
  expect(host.output.stderr).not.toContain(pin);
});

test("an exception that is no handler's ends the process", async () => {
  expect(await host.stop("SIGUSR2")).toMatchObject({ status: 1, stderr: expect.stringContaining("Error: nobody's") });
});
