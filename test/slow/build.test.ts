import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BUILD_MARK } from "../../generator/output/build/build-folder.js";
import { freePort } from "../databases/servers.js";
import { connectHttp, connectStdio } from "../harness/clients.js";
import { newFolder, ROOT, writeInto } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { loopbackService } from "../services/example.js";

const run = promisify(execFile);
const BINDING = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
const NOBODY = 65_534;

// Unlike the run's own folder, another user can enter this one.
const place = mkdtempSync(join(tmpdir(), "tw-builds-"));
chmodSync(place, 0o755);
afterAll(() => rmSync(place, { recursive: true, force: true }));

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The rest of each line of the Dockerfile that begins with this instruction. */
const instructions = (folder: string, name: string) =>
  readFileSync(join(folder, "Dockerfile"), "utf8")
    .split("\n")
    .flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));

/** Installs by the Dockerfile's own line. SQLite would compile for minutes, so it gets the checkout's binary. */
async function installed(spec: string, name: string) {
  const folder = join(place, name);
  const { status, stdout, stderr } = await toolwright(["build", spec, "--out", folder]);
  expect(status, stderr).toBe(0);
  const inherited = Object.entries(process.env).filter(([key]) => !/^npm_(?!config_)|local_prefix/.test(key));
  const env = {
    ...Object.fromEntries(inherited),
    npm_config_ignore_scripts: "true",
    npm_config_prefer_offline: "true",
  };
  await run("sh", ["-c", instructions(folder, "RUN")[0] ?? "false"], { cwd: folder, env });
  const [driver, own] = [folder, ROOT].map((root) => manifestOf(join(root, "node_modules/better-sqlite3")));
  expect([driver.name, driver.version]).toEqual([own.name, own.version]);
  cpSync(join(ROOT, BINDING), join(folder, BINDING));
  return { folder, stdout, server: new TestServer([join(folder, "main.js")]) };
}

/** The sign-in page, and each sheet and script that it names. */
async function consoleOf(address: string) {
  const page = await (await fetch(address)).text();
  const assets = [...page.matchAll(/(?:href|src)="([^"]+\.(?:css|js|svg))"/g)].map(([, path = ""]) => path);
  for (const path of assets) expect((await fetch(new URL(path, address))).status, path).toBe(200);
  return assets.map((path) => path.split("/").at(-1));
}

describe("Helpdesk's build", { timeout: 180_000 }, () => {
  let built: Awaited<ReturnType<typeof installed>>;
  beforeAll(async () => {
    built = await installed(join(ROOT, "spec/helpdesk"), "helpdesk");
  }, 180_000);

  test("takes at most 50 packages and 60 MB, and names no path of the checkout to load", () => {
    const { packages } = JSON.parse(readFileSync(join(built.folder, "node_modules/.package-lock.json"), "utf8"));
    expect(Object.keys(packages).length).toBeLessThanOrEqual(50);
    const kilobytes = Number.parseInt(execFileSync("du", ["-sk", built.folder], { encoding: "utf8" }), 10);
    expect(kilobytes * 1024).toBeLessThanOrEqual(60e6);
    const chunks = readdirSync(join(built.folder, "chunks")).map((file) => join(built.folder, "chunks", file));
    expect(chunks.filter((file) => readFileSync(file, "utf8").includes(`"${ROOT}`))).toEqual([]);
    expect(readFileSync(join(built.folder, "LICENSES.txt"), "utf8")).toMatch(/^== express .*\n\n.*MIT License/m);
  });

  test("has every command, and the drivers that only --database loads", async () => {
    const commands = async (server: TestServer) => (await server.ok(["--help"])).split("Commands:")[1];
    expect(await commands(built.server)).toBe(await commands(TestServer.built("helpdesk")));
    const closing = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    onTestFinished(() => void closing.close());
    await once(closing, "listening");
    for (const scheme of ["postgres", "mysql"]) {
      const url = `${scheme}://ada@127.0.0.1:${(closing.address() as AddressInfo).port}/helpdesk`;
      expect((await built.server.run(["migrate", "--database", url])).stderr).toContain("cannot be reached");
    }
  });

  test("runs the Dockerfile's command and health check as a user who can write only to the volume", async () => {
    const { folder } = built;
    const [volume] = instructions(folder, "VOLUME");
    const [user] = instructions(folder, "USER");
    expect(user).toBe("node");
    expect(instructions(folder, "RUN")[1]).toBe(`install -d -o ${user} -g ${user} -m 700 ${volume}`);
    const data = join(place, "volume");
    mkdirSync(data, { mode: 0o700 });
    const identity = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
    if (identity.uid) chownSync(data, NOBODY, NOBODY);

    const free = createServer().listen(0, "127.0.0.1");
    await once(free, "listening");
    const { port } = free.address() as AddressInfo;
    await once(free.close(), "close");
    const variables = instructions(folder, "ENV").flatMap((line) => line.replace(`=${volume}`, `=${data}`).split(" "));
    const env = {
      ...Object.fromEntries(variables.map((pair) => pair.split("="))),
      ...{
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
        PORT: `${port}`,
        PUBLIC_URL: "https://desk.example.org",
      },
    };
    const options = { cwd: folder, env, ...identity };
    const wordsOf = (name: string): string[] => JSON.parse(/\[.*/.exec(instructions(folder, name)[0] ?? "")?.[0] ?? "");
    const start = ([program = "", ...words]: string[]) => spawn(program, words, options);
    const health = async () => (await once(start(wordsOf("HEALTHCHECK")), "close"))[0];
    const command = (words: string, input?: string) =>
      execFileSync("node", ["main.js", ...words.split(" ")], { ...options, input, encoding: "utf8" }).trim();

    expect(await health()).toBe(1);
    const server = start(wordsOf("CMD"));
    onTestFinished(() => void server.kill("SIGKILL"));
    await once(server.stdout, "data");
    expect(await health()).toBe(0);
    command("account add ada --role agent --password-stdin", PASSWORD);
    const token = command("token create --account ada --name test --days 30");
    const client = await connectHttp(`http://127.0.0.1:${port}/mcp`, token);
    await client.call("create_ticket", { subject: "The printer is out of paper", body: "Again." });
    expect((await client.call("search", { query: "printer" })).items).toHaveLength(1);
    expect(await consoleOf(`http://127.0.0.1:${port}`)).toContain("console.css");
    server.kill("SIGTERM");
    expect((await once(server, "close"))[0]).toBe(0);
    expect(existsSync(join(data, ".toolwright/helpdesk/store.db"))).toBe(true);
  });
});

describe("a build outside the checkout", { timeout: 180_000 }, () => {
  test("of Raindrop reads a feed in its child process, and has no package for a pipe", async () => {
    const { folder, server } = await installed(join(ROOT, "spec/raindrop"), "raindrop");
    expect(Object.keys(manifestOf(folder).dependencies)).toEqual(["@node-rs/argon2", "better-sqlite3"]);
    const { address, url, stop } = await server.serve();
    const client = await server.connect(url, await server.account("ada"));
    await server.ok(["subscribe", "--account", "ada", join(ROOT, "test/cases/feeds/gbk.xml")]);
    expect((await client.call("list_entries")).items).toMatchObject([{ title: "明天下午开会" }]);
    expect(await consoleOf(address)).toContain("extension.css");
    await stop();
  });

  test("of Novara serves its front end, and backs up in a thread", async () => {
    const { folder, server } = await installed(join(ROOT, "spec/novara"), "novara");
    const { address, stop } = await server.serve();
    const frontEnd = new TestServer([join(folder, "stdio.js")], server.data);
    const client = await connectStdio(frontEnd.words("--token", await server.ok(["enable"])));
    const [listed] = await Promise.all([client.call("list_items"), server.approve()]);
    expect(listed).toEqual({ items: [], nextCursor: null });
    expect(await consoleOf(address)).toContain("console.css");
    const backup = join(newFolder(), "backup");
    await server.ok(["backup", backup]);
    expect(existsSync(backup)).toBe(true);
    await stop();
  });

  test("keeps what a handler reads, starts and imports, after its project is gone", async () => {
    const shop = join(newFolder(), "shop.db");
    new Sqlite(shop).exec("create table orders (id integer primary key); insert into orders values (7)").close();
    const project = newFolder({
      "package.json": '{ "type": "module", "imports": { "#double": "./double.js" } }',
      ".env": "KEY=never copied",
      "double.js": 'process.stdout.write("doubled");',
      "texts/en 1#.txt": "hello",
      "node_modules/dated/package.json": '{ "name": "dated", "version": "1.0.0" }',
      "node_modules/dated/index.js": 'module.exports = require("fs").readFileSync(__dirname + "/day.txt", "utf8");',
      "node_modules/dated/day.txt": "Monday",
      "spec/rates.json": "[3]",
      "spec/thread.ts":
        'import { parentPort } from "node:worker_threads"; parentPort?.postMessage("threaded" as string);',
      "spec/spec.yaml": `
        specVersion: 1
        server: { name: shop, version: 1.0.0, http: {}, config: { url: { type: string, env: SHOP_URL } } }
        sources: { shop: { kind: sqlite, url: $config.url } }
        permissions: { resources: [order], roles: { clerk: { read: all } }, defaultRole: clerk }
        tools:
          gather: { description: Gather., handler: ./gather.ts, needs: [read:order], output: { found: "string[]" } }
          orders: { description: List., source: shop, sql: select id from orders, needs: [read:order], output: { id: integer } }`,
      "spec/gather.ts": `
        import { execFileSync } from "node:child_process";
        import { once } from "node:events";
        import { readFileSync } from "node:fs";
        import { createRequire } from "node:module";
        import { join } from "node:path";
        import { Worker } from "node:worker_threads";
        const load = createRequire(import.meta.url);
        const text = (name: string) => readFileSync(new URL(\`../texts/\${encodeURIComponent(name)}\`, import.meta.url), "utf8");
        export default async () => ({ found: [
          text("en 1#.txt"),
          readFileSync(join(import.meta.dirname, "rates.json"), "utf8"),
          load("dated"),
          execFileSync(process.execPath, [load.resolve("#double")], { encoding: "utf8" }),
          (await once(new Worker(new URL("./thread.js", import.meta.url)), "message"))[0],
        ] });`,
    });
    const { folder, stdout, server } = await installed(join(project, "spec"), "a shop #1");
    rmSync(project, { recursive: true });
    expect(stdout).toMatch(/copied, since the code names it: .*texts$/m);
    expect(readdirSync(join(folder, "files"), { recursive: true }).join("\n")).not.toMatch(/\.env|\.yaml|gather\.ts/);
    const env = { SHOP_URL: shop };
    const { url, stop } = await server.serve([], { env });
    const client = await server.connect(url, await server.account("ada"));
    expect(await client.call("gather")).toEqual({ found: ["hello", "[3]", "Monday", "doubled", "threaded"] });
    expect(await client.call("orders")).toMatchObject({ items: [{ id: 7 }] });
    await stop();
  });
});

describe("build", () => {
  const SPEC = `{ specVersion: 1, server: { name: a, version: 1.0.0, http: {} }, tools: { t: { description: T., handler: ./t.ts,
    needs: [read:x] } }, permissions: { resources: [x], roles: { r: { read: all } }, defaultRole: r } }`;

  test("refuses a missing or broken handler and someone else's folder, and replaces only its own files", async () => {
    const cwd = newFolder({ "spec.yaml": SPEC, "mine/main.js": "mine" });
    const build = (out: string) => toolwright(["build", "spec.yaml", "--out", out], { cwd });
    expect(await build("out")).toMatchObject({ status: 1, stderr: expect.stringContaining("t.ts does not exist") });
    writeInto(cwd, { "t.ts": 'export { default } from "left-out";' });
    expect(await build("out")).toMatchObject({ status: 1, stderr: expect.stringContaining('resolve "left-out"') });
    expect(existsSync(join(cwd, "out"))).toBe(false);
    writeInto(cwd, { "t.ts": "export default async () => [];" });
    expect(await build("mine")).toMatchObject({ status: 1, stderr: expect.stringContaining("nor an earlier build") });
    expect(readdirSync(join(cwd, "mine"))).toEqual(["main.js"]);

    const earlier = JSON.stringify({ description: BUILD_MARK });
    writeInto(join(cwd, "out"), {
      "package.json": earlier,
      "stdio.js": "",
      "chunks/old.js": "",
      "data/store.db": "kept",
    });
    expect((await build("out")).status).toBe(0);
    const left = ["stdio.js", "chunks/old.js", "data/store.db"].filter((file) => existsSync(join(cwd, "out", file)));
    expect(left).toEqual(["data/store.db"]);
  });
});

test("a build has all that is loaded on demand: requests, workers, OAuth, traces and metrics", {
  timeout: 180_000,
}, async () => {
  const paths: unknown[] = [];
  const service = await loopbackService((request, response) => {
    paths.push(request.url);
    response.end(request.url === "/v1/traces" ? "" : '{ "number": 7, "title": "Found", "state": "open" }');
  });
  onTestFinished(service.close);
  const [{ server }, metricsPort] = [await installed(join(ROOT, "spec/tracker"), "tracker"), await freePort()];
  const env = { TRACKER_URL: service.url, TRACKER_KEY: "the-servers-key", OTEL_EXPORTER_OTLP_ENDPOINT: service.url };
  const { address, url, stop } = await server.serve(["--workers", "2", "--oauth", "--metrics-port", `${metricsPort}`], {
    env,
  });
  const client = await server.connect(url, await server.account("ada"));
  expect(await client.call("get_issue", { project: "web", number: 7 })).toMatchObject({ title: "Found" });
  const issuer = await fetch(`${address}/.well-known/oauth-authorization-server`);
  expect(await issuer.json()).toMatchObject({ issuer: address });
  expect(await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text()).toContain('tool="get_issue"');
  expect(await stop()).toMatchObject({ status: 0 });
  expect(paths).toContain("/v1/traces");
});
