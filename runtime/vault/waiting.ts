import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { revokeClient } from "../access/clients.js";
import { appendEntries, type Entry } from "../audit/audit-log.js";
import type { Host } from "../host/host.js";
import { readIfThere } from "../replace-file.js";
import { sqlite } from "../store/dialects/sqlite.js";
import { connect, openFile, removeFile } from "../store/dialects/sqlite-connection.js";
import { createAuditTable } from "../store/migrations/system.js";
import type { Database } from "../store/tables.js";
import { ToolError } from "../tool-error.js";

// What happens while the vault is locked waits beside it, unencrypted, and moves in when it is next opened.

const entriesFile = ({ data }: Host): string => join(data, "waiting.db");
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

export function holdRevocation(host: Host, id: string): void {
  if (!/^[\da-f]{12}$/i.test(id)) throw new ToolError("not_found", "A client's id is 12 hexadecimal digits.");
  appendFileSync(revocationsFile(host), `\n${id}`, { mode: 0o600, flush: true });
}

export async function takeInWaiting(host: Host): Promise<void> {
  for (const id of new Set(readIfThere(revocationsFile(host))?.split("\n"))) {
    await revokeClient(host, id).catch((error) => {
      if (error.code !== "not_found") throw error;
    });
  }
  rmSync(revocationsFile(host), { force: true });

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
