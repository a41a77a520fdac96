import { digestOf, newToken } from "../base/secret-token.js";
import type { Store } from "../store/store.js";
import type { SystemTables } from "../store/tables.js";
import type { Vault } from "../vault/vault.js";

type Kind = SystemTables["tw_sessions"]["kind"];

export interface Session {
  /** What the browser holds. Only its digest is stored. */
  readonly secret: string;
  readonly account: string;
  readonly expiresAt: string;
}

/** Sign-ins to the console, and the one-time links that lead to one. */
export class Sessions {
  #salt = newToken("");

  constructor(private readonly parts: { store: Store; vault: Vault; now(): Date }) {
    parts.vault.onLock(() => {
      this.#salt = newToken("");
    });
  }

  async start(kind: Kind, account: string, lifetimeMs: number): Promise<Session> {
    const [secret, now, { writer }] = [newToken(""), this.parts.now(), this.parts.store];
    const expiresAt = new Date(now.getTime() + lifetimeMs).toISOString();
    await writer.deleteFrom("tw_sessions").where("expiresAt", "<=", now.toISOString()).execute();
    const row = { digest: this.#digestOf(secret), kind, account, expiresAt };
    await writer.insertInto("tw_sessions").values(row).execute();
    return { secret, account, expiresAt };
  }

  async find(secret: string): Promise<Session | undefined> {
    const { store, vault, now } = this.parts;
    if (vault.isLocked()) return undefined;
    const found = await store.reader
      .selectFrom("tw_sessions")
      .select(["account", "expiresAt"])
      .where((where) => where.and({ digest: this.#digestOf(secret), kind: "session" }))
      .where("expiresAt", ">", now().toISOString())
      .executeTakeFirst();
    return found && { ...found, secret };
  }

  /** Whether it was still good. Of two requests that race for one link, just one gets true. */
  async end(kind: Kind, secret: string): Promise<boolean> {
    const { store, vault, now } = this.parts;
    if (vault.isLocked()) return false;
    const { numDeletedRows } = await store.writer
      .deleteFrom("tw_sessions")
      .where((where) => where.and({ digest: this.#digestOf(secret), kind }))
      .where("expiresAt", ">", now().toISOString())
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0n;
  }

  /**
   * A locked store cannot be written, and a killed host writes nothing. So with a password, each digest has a salt
   * that lives in memory and is replaced at every lock, which ends all sessions and links at once.
   */
  #digestOf(secret: string): string {
    return digestOf(this.parts.vault.hasPassword() ? this.#salt + secret : secret);
  }
}

/** It follows from the session's secret, which a page of another site cannot read, and does not give that away. */
export function csrfTokenOf({ secret }: Session): string {
  return digestOf(`csrf:${secret}`);
}
