import type { Host } from "../host/host.js";
import type { SystemTables } from "../store/tables.js";
import { digestOf, newToken } from "./secret-token.js";

type Kind = SystemTables["tw_sessions"]["kind"];

export interface Session {
  /** What the browser holds. Only its digest is stored. */
  readonly secret: string;
  readonly account: string;
  readonly expiresAt: string;
}

const salts = new WeakMap<Host["vault"], string>();

/**
 * A locked store cannot be written, and a killed host writes nothing. So with a password, each digest has a salt
 * that lives in memory and is replaced at every lock, which ends all sessions and links at once.
 */
function storedDigest({ vault }: Host, secret: string): string {
  if (!vault.hasPassword()) return digestOf(secret);
  if (!salts.has(vault)) {
    const renew = (): void => void salts.set(vault, newToken(""));
    renew();
    vault.onLock(renew);
  }
  return digestOf(salts.get(vault) + secret);
}

export async function startSession(host: Host, kind: Kind, account: string, lifetimeMs: number): Promise<Session> {
  const secret = newToken("");
  const now = host.now();
  const expiresAt = new Date(now.getTime() + lifetimeMs).toISOString();
  const { writer } = host.store;
  await writer.deleteFrom("tw_sessions").where("expiresAt", "<=", now.toISOString()).execute();
  await writer
    .insertInto("tw_sessions")
    .values({ digest: storedDigest(host, secret), kind, account, expiresAt })
    .execute();
  return { secret, account, expiresAt };
}

export async function findSession(host: Host, secret: string): Promise<Session | undefined> {
  if (host.vault.isLocked()) return undefined;
  const found = await host.store.reader
    .selectFrom("tw_sessions")
    .select(["account", "expiresAt"])
    .where((where) => where.and({ digest: storedDigest(host, secret), kind: "session" }))
    .where("expiresAt", ">", host.now().toISOString())
    .executeTakeFirst();
  return found && { ...found, secret };
}

/** Whether it was still good. Of two requests that race for one link, just one gets true. */
export async function endSession(host: Host, kind: Kind, secret: string): Promise<boolean> {
  if (host.vault.isLocked()) return false;
  const { numDeletedRows } = await host.store.writer
    .deleteFrom("tw_sessions")
    .where((where) => where.and({ digest: storedDigest(host, secret), kind }))
    .where("expiresAt", ">", host.now().toISOString())
    .executeTakeFirstOrThrow();
  return numDeletedRows > 0n;
}

/** It follows from the session's secret, which a page of another site cannot read, and does not give that away. */
export function csrfTokenOf({ secret }: Session): string {
  return digestOf(`csrf:${secret}`);
}
