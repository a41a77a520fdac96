import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { socketPath } from "../../runtime/mcp/pipe/socket-path.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { HANDSHAKE, initialize, line, message, rawStdio, STATELESS, textOf, toolCall } from "../harness/raw-clients.js";
import { ResidentServer } from "../harness/resident-server.js";
import { newHold, newWorkbench } from "../servers/workbench/workbench.js";

const workbench = newWorkbench();
const newFrontEnd = () => rawStdio(workbench.words("stdio"), { env: { WORKBENCH_MCP_TOKEN: token } });
const ping = (id: number) => message(id, "ping");
const echoed = (reply: never) => JSON.parse(JSON.parse(textOf(reply) as string).received).text;
let token: string;
let host: Awaited<ReturnType<typeof workbench.serve>>;
let frontEnd: ReturnType<typeof rawStdio>;

beforeAll(async () => {
  token = await workbench.ok(["enable"]);
  frontEnd = newFrontEnd();
  host = await workbench.serve();
  await Promise.all([frontEnd.ask(toolCall(1, "echo")), workbench.approve()]);
});

describe("framing", () => {
  test("what a handler prints stays out of the protocol", async () => {
    expect(await frontEnd.ask(toolCall(2, "echo"))).toMatchObject({ id: 2 });
    expect(frontEnd.output.stdout).not.toContain("A handler prints.");
    await expect.poll(() => host.output.stdout + host.output.stderr).toContain("A handler prints.");
  });

  test("takes a byte-order mark, CRLF, blank lines and several messages in a chunk", async () => {
    await frontEnd.write(`\ufeff${JSON.stringify(ping(1))}\r\n\r\n\n \t\n\ufeff\n${line(ping(2))}${line(ping(3))}`);
    expect(await frontEnd.take(3)).toEqual([1, 2, 3].map((id) => ({ jsonrpc: "2.0", id, result: {} })));
  });

  test("takes a character that is split across chunks", async () => {
    const bytes = Buffer.from(line(toolCall(1, "echo", { text: "😀" })));
    const middle = bytes.indexOf("😀") + 2;
    await frontEnd.write(bytes.subarray(0, middle));
    await sleep(50);
    await frontEnd.write(bytes.subarray(middle));
    expect(echoed(await frontEnd.next())).toBe("😀");
  });

  test("takes U+2028 and U+2029, and sends them escaped", async () => {
    expect(echoed(await frontEnd.ask(toolCall(1, "echo", { text: "a\u2028b\u2029c" })))).toBe("a\u2028b\u2029c");
    expect(frontEnd.output.stdout).not.toMatch(/[\u2028\u2029]/);
  });

  const padded = (size: number) => `${JSON.stringify(ping(9)).padEnd(size)}\n`;
  test.each([
    ["is not JSON", "{oops\n", -32700],
    ["is not UTF-8", Buffer.from([0x22, 0xff, 0x22, 0x0a]), -32700],
    ["is not JSON-RPC", '{"hello":1}\n', -32600],
    ["is over 4 MiB", padded(4 * 1024 * 1024 + 1), -32600],
  ])("a line that %s gets an error, and the next is answered", async (_, bytes, code) => {
    await frontEnd.write(bytes);
    expect(await frontEnd.next()).toEqual({ jsonrpc: "2.0", error: expect.objectContaining({ code }) });
    expect(await frontEnd.ask(ping(2))).toMatchObject({ id: 2, result: {} });
  });

  test("a line of just 4 MiB is answered", async () => {
    await frontEnd.write(padded(4 * 1024 * 1024));
    expect(await frontEnd.next()).toMatchObject({ id: 9, result: {} });
  });

  test("a batch is answered under 2025-03-26 alone", async () => {
    const batch = [ping(1), message(undefined, "notifications/initialized"), toolCall(2, "echo")];
    for (const revision of ["2024-11-05", "2025-03-26", "2025-06-18", HANDSHAKE]) {
      await frontEnd.ask(initialize(revision));
      expect(await frontEnd.ask(batch)).toMatchObject(
        revision === "2025-03-26" ? [{ id: 1 }, { id: 2, result: {} }] : { error: { code: -32600 } },
      );
    }
  });

  test.each(["1999-01-01", STATELESS])("initialize with %s gets the newest handshake revision", async (revision) => {
    expect((await frontEnd.ask(initialize(revision))).result.protocolVersion).toBe(HANDSHAKE);
  });
});

describe("calls in flight", () => {
  const notes = async (title: string) =>
    (await frontEnd.ask(toolCall(1, "list_notes", { title }))).result.structuredContent.items;

  test("a cancelled call gets no reply and writes nothing, and another front end's with its id goes on", async () => {
    const [hold, other] = [newHold(), newFrontEnd()];
    await Promise.all([frontEnd.write(line(hold.call(5, "cancelled"))), other.write(line(hold.call(5, "kept")))]);
    await hold.until("started", 2);
    await frontEnd.write(line(message(undefined, "notifications/cancelled", { requestId: 5 })));
    await hold.until("aborted");

    // The end of the input does not cancel a call.
    other.child.stdin.end();
    await sleep(50);
    hold.release();
    expect(await other.next()).toMatchObject({ id: 5, result: { structuredContent: { title: "kept" } } });
    expect(await other.ended).toMatchObject({ status: 0, stderr: "" });
    expect(await notes("cancelled")).toEqual([]);
    expect(hold.titles("aborted")).toEqual(["cancelled"]);
  });

  test("when its output closes, the front end exits quietly and its calls are given up", async () => {
    const [hold, other] = [newHold(), newFrontEnd()];
    await other.write(line(hold.call(1, "abandoned")));
    await hold.until("started");
    other.child.stdout.destroy();
    await other.write(line(ping(2)));
    expect(await other.ended).toMatchObject({ status: 0, stderr: "" });
    await hold.until("aborted");
  });

  test("after kill -9, acknowledged writes are there, the front end reconnects, and no call is sent again", async () => {
    const hold = newHold();
    const { id } = (await frontEnd.ask(toolCall(1, "create_note", { title: "acknowledged" }))).result.structuredContent;
    await frontEnd.write(line(hold.call(2, "cut off")));
    await hold.until("started");
    await host.stop("SIGKILL");
    expect(textOf(await frontEnd.next())).toMatch(/^unavailable: .*check whether it happened/);

    expect(existsSync(socketPath(workbench.data))).toBe(true);
    expect(textOf(await frontEnd.ask(toolCall(3, "echo")))).toMatch(/^unavailable: .* serve --data /);
    expect((await frontEnd.ask(message(4, "tools/list"))).result.tools).toHaveLength(5);

    hold.release();
    host = await workbench.serve();
    expect(await notes("acknowledged")).toEqual([{ id, title: "acknowledged" }]);
    expect(await notes("cut off")).toEqual([]);
    expect(hold.titles("started")).toEqual(["cut off"]);
  });

  test("a second host on the same data is refused, and the first goes on", async () => {
    await expect(workbench.serve()).rejects.toThrow(/Another host is already running/);
    expect(await notes("acknowledged")).toHaveLength(1);
  });

  test("a host that is asked to stop answers its open calls first", async () => {
    const hold = newHold();
    await frontEnd.write(line(hold.call(1, "last")));
    await hold.until("started");
    const stopped = host.stop();
    await expect.poll(() => existsSync(socketPath(workbench.data)), { timeout: 30_000 }).toBe(false);
    hold.release();
    expect((await frontEnd.next()).result.structuredContent.title).toBe("last");
    expect((await stopped).status).toBe(0);
  });
});

test("a front end with no environment, in another folder, finds the host of a long path through a link", async () => {
  const data = join(newFolder(), "a folder with a long name ".repeat(5));
  const link = join(newFolder(), "link");
  mkdirSync(data);
  symlinkSync(data, link);
  const helpdesk = ResidentServer.built("helpdesk", data);
  const { stop } = await helpdesk.serve([], { env: { TMPDIR: newFolder(), XDG_RUNTIME_DIR: newFolder() } });
  expect(Buffer.byteLength(socketPath(data))).toBeLessThan(104);
  expect(statSync(socketPath(data)).mode & 0o777).toBe(0o600);

  const env = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined as never]));
  const stripped = rawStdio([join(ROOT, "dist/generated/helpdesk/stdio.js"), "--data", link], { env, cwd: "/" });
  expect(textOf(await stripped.ask(toolCall(1, "list_tickets")))).toMatch(/^disabled: /);
  await stop();
});

test("`stdio` loads one file, with no database, policy or handler in it", async () => {
  const folder = newFolder({
    "hooks.mjs": `import { appendFileSync } from "node:fs";
      export function load(url, context, next) {
        if (url.startsWith("file:")) appendFileSync(new URL("loaded", import.meta.url), url + "\\n");
        return next(url, context);
      }`,
    "watch.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  });
  const main = join(ROOT, "dist/generated/novara/main.js");
  const { ask } = rawStdio(["--import", join(folder, "watch.mjs"), main, "stdio", "--data", join(folder, "none")]);
  expect((await ask(message(1, "tools/list"))).result.tools).toHaveLength(14);
  expect(readFileSync(join(folder, "loaded"), "utf8").match(/[^/]+(?=\n)/g)).toEqual(["main.js", "stdio.js"]);
  expect(readFileSync(join(main, "../stdio.js"), "utf8")).not.toMatch(/better-sqlite3|kysely|defaultRole/i);
  expect(existsSync(join(folder, "none"))).toBe(false);
});

test("`stdio` takes --database as every command does, and never repeats its address", async () => {
  const helpdesk = ResidentServer.built("helpdesk");
  const { ask } = rawStdio(helpdesk.words("stdio", "--database", "postgres://ada:hunter2@127.0.0.1/tickets"));
  expect(textOf(await ask(toolCall(1, "list_tickets")))).toMatch(/^unavailable: .* --database URL$/);
});
