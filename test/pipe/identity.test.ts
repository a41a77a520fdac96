import { spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import type { Program } from "../../runtime/access/client-identity.js";
import { findLauncher } from "../../runtime/mcp/pipe/identity/find-launcher.js";
import { identifyPeer } from "../../runtime/mcp/pipe/identity/identify-peer.js";
import { systemHandle } from "../../runtime/mcp/pipe/identity/system-handle.js";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "identity-")));
const node = realpathSync(process.execPath);
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, content = ""): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
  return path;
}

const LAUNCH = `const [command, ...rest] = JSON.parse(process.env.LAUNCH);
require("node:child_process").spawnSync(command, rest, { timeout: 20000 });`;
const client = write("client.js", LAUNCH);
const frontEnd = write(
  "node_modules/.bin/front-end",
  `#!/usr/bin/env node
require("node:net").connect(process.env.SOCKET).resume();
setTimeout(process.exit, 20000).unref();`,
);

describe.runIf(process.platform === "linux")("identifyPeer", () => {
  /** Runs a client that starts the front end with `launch`, and identifies the connection that follows. */
  async function identify([command = "", ...rest]: string[], launch = [node, frontEnd]): Promise<Program | undefined> {
    const path = join(folder, randomUUID().slice(0, 8));
    const server = createServer().listen(path);
    const env = { PATH: process.env.PATH, HOME: folder, SOCKET: path, LAUNCH: JSON.stringify(launch) };
    const exited = once(spawn(command, rest, { cwd: folder, env, stdio: "ignore", timeout: 20_000 }), "exit");
    try {
      const [socket] = await once(server, "connection", { signal: AbortSignal.timeout(20_000) });
      const program = identifyPeer(socket);
      socket.destroy();
      return program;
    } finally {
      server.close();
      await exited;
    }
  }

  it.each([
    ["directly", [node, frontEnd]],
    ["through two shells", ["sh", "-c", `sh -c '"${frontEnd}"; true'; true`]],
    ["through npx", ["npx", "--offline", "--no-install", "--no-update-notifier", "front-end"]],
  ])("names the client that launched the front end %s", async (_, launch) => {
    expect(await identify([node, client], launch)).toEqual({ executable: node, script: client });
  });

  it("finds the real script past options, and without its arguments", async () => {
    symlinkSync(client, join(folder, "link.js"));
    const command = [node, "-r", write("preload.js"), "--no-warnings", "link.js", "--token", "hunter2"];
    expect(await identify(command)).toEqual({ executable: node, script: client });
  });

  it("gives a digest for inline code", async () => {
    const script = expect.stringMatching(/^inline:[\da-f]{16}$/);
    expect(await identify([node, "-e", LAUNCH])).toEqual({ executable: node, script });
  });

  it("names a native program by its executable alone", async () => {
    const executable = realpathSync(spawnSync("sh", ["-c", "command -v timeout"]).stdout.toString().trim());
    expect(await identify(["timeout", "20", node, frontEnd])).toEqual({ executable });
  });

  it("cannot tell a script that has overwritten its arguments", async () => {
    expect(await identify([node, write("titled.js", `process.title = "agent";${LAUNCH}`)])).toBeUndefined();
  });

  it("cannot tell a peer that has gone", async () => {
    const path = join(folder, "gone");
    const server = createServer().listen(path);
    spawnSync(node, ["-e", "net.connect(process.argv[1], () => process.exit())", path], { timeout: 20_000 });
    const [socket] = await once(server, "connection");
    const program = identifyPeer(socket);
    socket.destroy();
    server.close();
    expect(program).toBeUndefined();
  });

  it("finds the system's handle of a pipe through libuv, as it must on Windows", async () => {
    const server = createServer().listen(join(folder, "handles"));
    const outer = new Socket().connect(join(folder, "handles"));
    const [inner] = await once(server, "connection");
    const pipes = [server, outer, inner];
    expect(pipes.map(systemHandle)).toEqual(pipes.map((pipe) => BigInt(pipe._handle.fd)));
    outer.destroy();
    server.close();
    expect(() => systemHandle(outer)).toThrow("not open");
  });

  it("cannot tell a socket that is not connected", () => {
    expect(identifyPeer(new Socket())).toBeUndefined();
  });
});

describe.skipIf(process.platform === "win32")("findLauncher", () => {
  const script = write("app");
  const jar = write("app.jar");

  /** Walks made-up command lines, from the front end's parent upwards. The parent of the last is pid 1. */
  function launcher(...ancestors: string[]): Program | undefined {
    const chain = ["node front-end", ...ancestors, "node first-process"].reverse();
    return findLauncher(chain.length, (pid) => {
      const argv = chain[pid - 1].split(" ");
      return { parentPid: pid - 1, executable: `/bin/${argv[0]}`, argv, cwd: folder };
    });
  }

  it.each([
    ["node --import tsx -r x --max-old-space-size=64 app -e hunter2", script],
    ["node --experimental-loader client.js app", script],
    ["node --unheard-of --inspect -- app", script],
    ["node client", client],
    ["python3.12 -u -X utf8 -Wignore app -m hunter2", script],
    ["python3 -um agent.main hunter2", "-m agent.main"],
    ["python3 -magent", "-m agent"],
    ["ruby -w -I lib -rjson app", script],
    ["perl5.36.0 -wT -Mautodie -I lib app", script],
    ["php8.2 -d a=b -f app", script],
    ["deno run -A --config deno.json app", script],
    ["bun --smol run app", script],
    ["java -Xmx1g -Dpassword=hunter2 -jar app.jar hunter2", jar],
    ["java -cp app.jar org.example.Main hunter2", `-cp ${jar} org.example.Main`],
    ["java -p mods -m app/org.example.Main", "-m app/org.example.Main"],
  ])("reads %s", (command, expected) => {
    expect(launcher(command)).toEqual({ executable: `/bin/${command.split(" ")[0]}`, script: expected });
  });

  it.each([
    "node -e ",
    "node --eval=",
    "node -p ",
    "python3 -uc ",
    "perl -e same -le",
    "ruby -e ",
    "php -r ",
    "deno eval ",
  ])("tells inline code apart after %j, whatever its arguments", (start) => {
    const first = launcher(`${start}one`)?.script;
    expect(first).toMatch(/^inline:[\da-f]{16}$/);
    expect(launcher(`${start}one hunter2`)?.script).toBe(first);
    expect(launcher(`${start}two`)?.script).not.toBe(first);
  });

  it.each([
    "node",
    "node missing.js",
    "node --unheard-of client.js app",
    "node -p -e code",
    "python3 - app",
    "python3 /dev/stdin",
    "bun node_modules",
    "java @options Main",
    "systemd --user",
  ])("gives up on %s rather than guess, or credit its parent", (command) => {
    expect(launcher(command, "editor")).toBeUndefined();
  });

  it("walks past package runners", () => {
    const runners = ["npm/bin/npx-cli.js", "pnpm/bin/pnpm.cjs", "tsx/dist/cli.mjs"].map(
      (name) => `node ${write(name)}`,
    );
    expect(launcher(...runners, "zsh -l", "editor --token hunter2")).toEqual({ executable: "/bin/editor" });
  });

  /** Walks processes as Windows reports them, from the front end upwards. */
  function windowsLauncher(...chain: [executable: string, startedAt: bigint, ...argv: string[]][]) {
    return findLauncher(4, (pid) => {
      const [executable, startedAt, ...argv] = chain[pid / 4 - 1];
      return { parentPid: pid + 4, executable, argv: [executable, ...argv], cwd: folder, startedAt };
    });
  }

  it("knows Windows' shells and interpreters by their names there", () => {
    const python = "C:\\Python\\PYTHON.EXE";
    const shells: [string, bigint][] = [
      ["C:\\Windows\\System32\\cmd.exe", 3n],
      ["C:\\powershell.exe", 2n],
    ];
    expect(windowsLauncher(["node.exe", 4n], ...shells, [python, 1n, "app"])).toEqual({ executable: python, script });
  });

  it("does not credit a later process that has the pid of a parent that ended", () => {
    expect(windowsLauncher(["node.exe", 2n], ["C:\\Editor.exe", 1n])).toEqual({ executable: "C:\\Editor.exe" });
    expect(windowsLauncher(["node.exe", 2n], ["C:\\Editor.exe", 3n])).toBeUndefined();
  });

  it("does not credit an orphan to the first process", () => {
    write("first-process");
    expect(launcher("sh -c front-end")).toBeUndefined();
  });
});
