import { OWNER_ACCOUNT } from "../definition/identify.js";
import { readMeta, writeMeta } from "../store/meta.js";
import type { Store } from "../store/store.js";
import type { Sessions } from "./sessions.js";

export const LINK_MINUTES = 15;

/** Where the console is, and the owner's way into it. */
export class ConsoleLinks {
  #address: string | undefined;

  /** A pipe host runs the commands itself, and may start locked. Any other is known to them only through the store. */
  constructor(private readonly parts: { store: Store; sessions: Sessions; isKeptInMemory: boolean }) {}

  async announce(address: string): Promise<void> {
    this.#address = address;
    if (this.parts.isKeptInMemory) return;
    await this.parts.store.writer.transaction().execute((db) => writeMeta(db, "consoleAddress", address));
  }

  async address(): Promise<string | undefined> {
    return (
      this.#address ?? (this.parts.isKeptInMemory ? undefined : readMeta(this.parts.store.reader, "consoleAddress"))
    );
  }

  async forOwner(address: string): Promise<string> {
    const { secret } = await this.parts.sessions.start("link", OWNER_ACCOUNT, LINK_MINUTES * 60_000);
    return `${address.replace(/\/$/, "")}/sign-in?code=${secret}`;
  }
}
