import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT } from "./folders.js";
import { type Options, start } from "./processes.js";
import { TestServer } from "./server.js";

let resident: { send(line: string): void; answers: AsyncIterator<string> } | undefined;

function startResident() {
  const { child } = start([join(ROOT, "test/harness/resident-commands.js")]);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { send: (line: string) => void child.stdin.write(`${line}\n`), answers };
}

/** A server whose owner's commands share one process. Its host and its front ends are processes of their own. */
export class ResidentServer extends TestServer {
  static override built(name: string, data?: string, options?: readonly string[]) {
    return new ResidentServer(TestServer.built(name, data).launcher, data, options);
  }

  static override ofSpec(spec: string, data?: string, options?: readonly string[]) {
    return new ResidentServer(TestServer.ofSpec(spec, data).launcher, data, options);
  }

  override async run(args: string[], { input }: Options = {}) {
    resident ??= startResident();
    resident.send(JSON.stringify({ words: this.words(...args), input: input?.toString() }));
    return JSON.parse((await resident.answers.next()).value);
  }

  /** Turns the pipe on, approves this process as a client, and returns the token and the client's id. */
  async admitPipe(tool: string, role?: string) {
    const token = await this.ok(["enable"]);
    const client = await this.connectStdio(token, "1.x");
    const [, id] = await Promise.all([client.raw(tool), this.approve(role)]);
    return { token, id, client };
  }
}
