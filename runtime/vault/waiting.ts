import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { revokeClient } from "../access/clients.js";
import { heldRevocations, holdRevocation, releaseRevocation } from "../access/held-revocations.js";
import { revokeToken } from "../access/tokens.js";
import { appendEntries, type Entry } from "../audit/audit-log.js";
import type { Host } from "../host/host.js";
import { readIfThere } from "../replace-file.js";
import { sqlite } from "../store/dialects/sqlite.js";
import { connect, openFile, removeFile } from "../store/dialects/sqlite-connection.js";
import { isOutOfRoom } from "../store/disk-room.js";
import { createAuditTable } from "../store/migrations/system.js";
import type { Database } from "../store/tables.js";
import { ToolError } from "../tool-error.js";

// What happens while the vault is locked waits beside it, unencrypted, and moves in when it is next opened.

const entriesFile = ({ data }: Host): string => join(data, "waiting.db");
/** Where the first release kept the ids of revoked clients. */
const revocationsFile = ({ data }: Host): string => join(data, "waiting.revoked");

/** Keeps nothing that a caller could have filled with a record's text: no target, message or unknown tool's name. */
export async function holdEntry(host: Host, entry: Entry): Promise<void> {
  if (entry.outcome === "ok") throw new ToolError("locked", "The vault was locked during this call.");
  const tool = host.tools.has(entry.tool) ? entry.tool : "";
  const reason = `${entry.reason.split(":", 1)[0]}: while the vault was locked`;
  await withEntries(host, (db) =>
    appendEntries(host.store.queries, db, "admissions", [{ ...entry, tool, target: "", reason }]),
  );
}

/** What the store has no room for waits on. */
export async function takeInWaiting(host: Host): Promise<void> {
  const listed = readIfThere(revocationsFile(host))?.match(/^[\da-f]{12}$/gim) ?? [];
  for (const id of listed) holdRevocation(host, "client", id);
  rmSync(revocationsFile(host), { force: true });
  await takeInRevocations(host);
  await takeInEntries(host).catch((error) => {
    if (!isOutOfRoom(error)) throw error;
  });
}

export async function takeInRevocations(host: Host): Promise<void> {
  const revoke = { client: revokeClient, token: revokeToken };
  for (const kind of ["client", "token"] as const) {
    for (const id of heldRevocations(host, kind)) {
      await revoke[kind](host, id).catch((error) => {
        if (error.code !== "not_found") throw error;
        releaseRevocation(host, kind, id);
      });
    }
  }
}

async function takeInEntries(host: Host): Promise<void> {
  if (!existsSync(entriesFile(host))) return;
  const entries = await withEntries(host, (db) => db.selectFrom("tw_audit_admissions").selectAll().execute());
  await host.store.activity.transaction().execute((db) => appendEntries(host.store.queries, db, "admissions", entries));
  removeFile(entriesFile(host));
}

async function withEntries<T>(host: Host, work: (db: Database) => Promise<T>): Promise<T> {
  const file = openFile(entriesFile(host), ["synchronous = normal"]);
  try {
    const db = connect(() => file);
    await createAuditTable(db, sqlite, "tw_audit_admissions");
    return await work(db);
  } finally {
    file.close();
  }
}
