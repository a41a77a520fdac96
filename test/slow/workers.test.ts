import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Visitor } from "../console/browserless.js";
import { formOn } from "../console/repeats.js";
import { freePort } from "../databases/servers.js";
import { newPage } from "../harness/browser.js";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { chatClient, enterPassword } from "../oauth/chat-client.js";
import { callAt, RACING, racingSuite, tally, times } from "../racing/suite.js";

const PATIENTLY = { timeout: 30_000 };
const workersOf = (pid: number) =>
  (readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []).map(Number);

describe("two workers on SQLite", () => {
  const server = ResidentServer.ofSpec(RACING);
  let served: Awaited<ReturnType<ResidentServer["serve"]>>;
  let metricsPort: number;
  beforeAll(async () => {
    // The compiler is a child process too, so it must have done its work before.
    await server.ok(["migrate"]);
    metricsPort = await freePort();
    served = await server.serve(["--workers", "2", "--oauth", "--metrics-port", `${metricsPort}`]);
  });
  afterAll(() => served.stop());

  racingSuite(() => ({ server, urls: [served.url] }));

  test("a session holds on each, and wrong passwords are counted together", async () => {
    await server.account("ada");
    const visitor = new Visitor(served.address, { connection: "close" });
    expect(await visitor.post("/sign-in", { login: "ada", password: PASSWORD })).toMatchObject({ status: 303 });
    for (let page = 0; page < 4; page++) expect(await visitor.send("GET", "/tokens")).toMatchObject({ status: 200 });
    const statuses = async (address: string) => {
      const all: unknown[] = [];
      while (all.length < 12)
        all.push(
          (await new Visitor(address, { connection: "close" }).post("/sign-in", { login: "nobody", password: "wrong" }))
            .status,
        );
      return all;
    };
    const alone = await ResidentServer.ofSpec(RACING).serve();
    const expected = await statuses(alone.address).finally(alone.stop);
    expect(expected).toContain(429);
    expect(await statuses(served.address)).toEqual(expected);
  });

  test("a form that is sent to each acts once", async () => {
    await server.account("twice");
    const visitor = new Visitor(served.address, { connection: "close" });
    await visitor.submit("/sign-in", { login: "twice", password: PASSWORD });
    const form = await formOn(visitor, "/tokens", { name: "Repeated", days: "30" });
    for (let sent = 0; sent < 4; sent++) await visitor.post("/tokens", form);
    expect((await server.json(["token", "list"])).filter(({ name }) => name === "Repeated")).toHaveLength(1);
  });

  test("a client signs in by OAuth, and its token is good on each", async () => {
    await server.account("grace");
    const page = await newPage();
    const chat = await chatClient(served.url, page);
    await chat.begin();
    await enterPassword(page, "grace");
    await page.getByRole("button", { name: "Allow" }).click();
    await chat.finish();
    expect(tally(await times(6, () => callAt(served.url, chat.saved.tokens.access_token, "list_notes")))).toEqual({
      ok: 6,
    });
    await page.close();
  });

  test("one that dies is replaced, and the metrics go on counting the calls of all", async () => {
    const token = await server.account("counted");
    const counted = async () => {
      const text = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
      return Number(/calls_total\{tool="list_notes",outcome="ok"\} (\d+)/.exec(text)?.[1] ?? 0);
    };
    const lists = async () => tally(await times(10, () => callAt(served.url, token, "list_notes")));
    const [before, first] = [await counted(), workersOf(served.pid)];
    expect([first.length, await lists()]).toEqual([2, { ok: 10 }]);
    await expect.poll(counted).toBe(before + 10);

    for (const pid of first) process.kill(pid, "SIGKILL");
    await vi.waitUntil(() => served.output.stderr.split("is replaced").length === 3, PATIENTLY);
    await vi.waitFor(() => fetch(`${served.address}/healthz`), PATIENTLY);
    expect([await lists(), workersOf(served.pid).length]).toEqual([{ ok: 10 }, 2]);
    await expect.poll(counted).toBe(before + 20);
  });

  test("one reads while another's handler has the writer, and a stop lets each finish its calls", async () => {
    const token = await server.account("slow");
    const holding = callAt(served.url, token, "book_own_seat", { show: "long", holdMs: 3000 });
    await vi.waitUntil(() => served.output.stderr.includes("holding"), PATIENTLY);
    const waiting = times(2, () => callAt(served.url, token, "add_note", { text: "after" }));
    const lists = times(4, () => callAt(served.url, token, "list_notes"));
    expect(await Promise.race([lists, holding])).toEqual(Array(4).fill({ items: [], nextCursor: null }));
    expect(await served.stop()).toMatchObject({ status: 0, stdout: `${served.address}\n` });
    expect(tally([await holding, ...(await waiting)])).toEqual({ ok: 3 });
  });
});

test("no worker serves a spec that has changed since the start", async () => {
  const spec = join(newFolder(), "spec.yaml");
  cpSync(dirname(RACING), dirname(spec), { recursive: true });
  const server = ResidentServer.ofSpec(spec);
  await server.ok(["migrate"]);
  const { pid, ended } = await server.serve(["--workers", "2"]);
  writeFileSync(spec, readFileSync(spec, "utf8").replace("calls: 200", "calls: 9000"));
  for (const worker of workersOf(pid)) process.kill(worker, "SIGKILL");
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining("conflict: The spec has changed") });
});

test.each([
  ["novara", ["--workers", "2"], 1, /a server with `pipe` has no workers/],
  ["raindrop", ["--workers", "0"], 2, /a whole number from 1 to 64/],
  ["raindrop", ["--workers", "2", "--tls-cert", RACING, "--tls-key", RACING], 1, /^invalid_arguments: --tls-cert.*\n$/],
])("%s refuses %j, and says why", async (name, flags, status, words) => {
  const server = TestServer.built(name);
  expect(await server.run(["serve", "--port", "0", ...flags])).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(words),
  });
});
