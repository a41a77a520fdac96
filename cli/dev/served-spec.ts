import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../runtime/command-line/program.js";

const WRONG_USAGE = 2;

/** `serve` has refused its options, which no later save can put right. */
export class WrongUsage extends Error {}

/** Keeps one process serving a spec, at one address, from the newest build that could start. */
export class ServedSpec {
  readonly #spec: string;
  readonly #file: string;
  #options: readonly string[];
  #lastGood: string | undefined;
  #stop = async (): Promise<unknown> => undefined;

  constructor(spec: string, options: readonly string[], folder: string) {
    this.#spec = spec;
    this.#options = options;
    this.#file = join(folder, "server.mjs");
  }

  /** A data folder has one host, so the old process must end before the new one can show whether it starts. */
  async replace(code: string): Promise<void> {
    await this.stop();
    if (await this.#start(code)) return;
    if (this.#lastGood !== undefined) await this.#start(this.#lastGood);
    throw new Refusal("The new server did not start.");
  }

  async stop(): Promise<void> {
    await this.#stop();
  }

  async #start(code: string): Promise<boolean> {
    writeFileSync(this.#file, code);
    const child = fork(
      new URL("serve-build.js", import.meta.url),
      [this.#file, this.#spec, "serve", ...this.#options],
      {
        stdio: ["inherit", "pipe", "inherit", "ipc"],
      },
    );
    const ended = once(child, "exit");
    this.#stop = () => {
      if (child.connected) child.disconnect();
      return ended;
    };
    const ready = new Promise<URL>((resolve) => {
      child.stdout?.setEncoding("utf8").on("data", (text: string) => {
        process.stdout.write(text);
        const [address] = /^https?:\/\/[^\s/]+$/m.exec(text) ?? [];
        if (address) resolve(new URL(address));
      });
    });
    const address = await Promise.race([ready, ended.then(() => undefined)]);
    if (child.exitCode === WRONG_USAGE) throw new WrongUsage();
    if (!address) return false;
    // Clients keep their address, also where the system picked the port.
    if (this.#lastGood === undefined && address.port) this.#options = [...this.#options, "--port", address.port];
    this.#lastGood = code;
    return true;
  }
}
