import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readIfThere } from "../base/replace-file.js";
import { ToolError } from "../base/tool-error.js";
import type { Site } from "../definition/site.js";
import { sqlite } from "../store/dialects/sqlite.js";
import { connect, openFile, removeFile } from "../store/dialects/sqlite-connection.js";
import { isOutOfRoom } from "../store/disk-room.js";
import { createAuditTable } from "../store/migrations/system.js";
import type { Store } from "../store/store.js";
import type { Database } from "../store/tables.js";
import { appendEntries, type StoredEntry } from "./audit/entries.js";
import type { Clients } from "./clients.js";
import { heldRevocations, holdRevocation, releaseRevocation } from "./held-revocations.js";
import type { Tokens } from "./tokens.js";

// What happens while the vault is locked waits beside it, unencrypted, and moves in when it is next opened.

const entriesFile = ({ data }: Site): string => join(data, "waiting.db");
/** Where the first release kept the ids of revoked clients. */
const revocationsFile = ({ data }: Site): string => join(data, "waiting.revoked");

interface Revocables {
  readonly site: Site;
  readonly clients: Clients;
  readonly tokens: Tokens;
}

/** Keeps no target or message, which a caller could have filled with a record's text. */
export async function holdEntry(site: Site, { queries }: Store, entry: StoredEntry): Promise<void> {
  if (entry.outcome === "ok") throw new ToolError("locked", "The vault was locked during this call.");
  const reason = `${entry.reason.split(":", 1)[0]}: while the vault was locked`;
  await withEntries(site, (db) => appendEntries(queries, db, "admissions", [{ ...entry, target: "", reason }]));
}

/** What the store has no room for waits on. */
export async function takeInWaiting(revocables: Revocables, store: Store): Promise<void> {
  const { site } = revocables;
  const listed = readIfThere(revocationsFile(site))?.match(/^[\da-f]{12}$/gim) ?? [];
  for (const id of listed) holdRevocation(site, "client", id);
  rmSync(revocationsFile(site), { force: true });
  await takeInRevocations(revocables);
  await takeInEntries(site, store).catch((error) => {
    if (!isOutOfRoom(error)) throw error;
  });
}

export async function takeInRevocations({ site, clients, tokens }: Revocables): Promise<void> {
  for (const kind of ["client", "token"] as const) {
    for (const id of heldRevocations(site, kind)) {
      await (kind === "client" ? clients : tokens).revoke(id).catch((error) => {
        if (error.code !== "not_found") throw error;
        releaseRevocation(site, kind, id);
      });
    }
  }
}

async function takeInEntries(site: Site, { activity, queries }: Store): Promise<void> {
  if (!existsSync(entriesFile(site))) return;
  const entries = await withEntries(site, (db) => db.selectFrom("tw_audit_admissions").selectAll().execute());
  await activity.transaction().execute((db) => appendEntries(queries, db, "admissions", entries));
  removeFile(entriesFile(site));
}

async function withEntries<T>(site: Site, work: (db: Database) => Promise<T>): Promise<T> {
  const file = openFile(entriesFile(site), ["synchronous = normal"]);
  try {
    const db = connect(() => file);
    await createAuditTable(db, sqlite, "tw_audit_admissions");
    return await work(db);
  } finally {
    file.close();
  }
}
