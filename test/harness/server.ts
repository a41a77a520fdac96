import { join } from "node:path";
import { expect, vi } from "vitest";
import { connectHttp, connectStdio, type Sdk } from "./clients.js";
import { newFolder, ROOT } from "./folders.js";
import { type Options, runNode, start, TOOLWRIGHT } from "./processes.js";

export const PASSWORD = "correct horse battery";

/** One server with its own data folder, driven through its command line as its owner would. */
export class TestServer {
  constructor(
    readonly launcher: readonly string[],
    readonly data = newFolder(),
    /** Given to every command, such as `--database URL`. */
    readonly options: readonly string[] = [],
  ) {}

  static built(name: string, data?: string, options?: readonly string[]) {
    return new TestServer([join(ROOT, "dist/generated", name, "main.js")], data, options);
  }

  static ofSpec(spec: string, data?: string, options?: readonly string[]) {
    return new TestServer([TOOLWRIGHT, "run", spec], data, options);
  }

  words(...args: string[]) {
    return [...this.launcher, ...args, "--data", this.data, ...this.options];
  }

  run(args: string[], options?: Options) {
    return runNode(this.words(...args), options);
  }

  /** Runs a command that must succeed, and returns its result. */
  async ok(args: string[], options?: Options) {
    const { status, stdout, stderr } = await this.run(args, options);
    expect(status, stderr).toBe(0);
    return stdout.trim();
  }

  async json(args: string[], options?: Options) {
    return JSON.parse(await this.ok([...args, "--json"], options));
  }

  async serve(args: string[] = [], options?: Options) {
    const { child, output, ended } = start(this.words("serve", "--port", "0", ...args), options);
    child.stdin.end(options?.input);
    const address = await new Promise<string>((resolve, reject) => {
      child.stdout.on("data", () => output.stdout.includes("\n") && resolve(output.stdout.split("\n")[0] as string));
      ended.then(({ stderr }) => reject(new Error(`serve ended: ${stderr}`)));
    });
    const stop = (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      return ended;
    };
    return { address, url: `${address}/mcp`, pid: child.pid as number, output, ended, stop };
  }

  /** Makes an account, and returns a token of it. */
  async account(name: string, role?: string) {
    await this.ok(["account", "add", name, "--password-stdin", ...(role ? ["--role", role] : [])], { input: PASSWORD });
    return this.ok(["token", "create", "--account", name, "--name", "test", "--days", "30"]);
  }

  connect(url: string, token: string, sdk?: Sdk) {
    return connectHttp(url, token, sdk);
  }

  connectStdio(token: string, sdk?: Sdk) {
    return connectStdio(this.words("stdio", "--token", token), sdk);
  }

  /** Waits for a pending client, approves it, and returns its id. */
  async approve(role?: string) {
    const { id } = await vi.waitUntil(
      async () => (await this.json(["clients"])).find(({ status }: { status: string }) => status === "pending"),
      { timeout: 30_000 },
    );
    await this.ok(["clients", "approve", id, ...(role ? ["--role", role] : [])]);
    return id as string;
  }
}
