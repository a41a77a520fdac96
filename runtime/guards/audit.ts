import { appendTogether } from "../audit/append-together.js";
import { appendEntries, beginEntry, type CompleteEntry, type Entry, type Share } from "../audit/audit-log.js";
import type { Host } from "../host/host.js";
import type { Database } from "../store/tables.js";
import { shorten } from "../text/code-points.js";
import { maskCredentials } from "../text/credentials.js";
import { printable } from "../text/printable.js";
import { holdEntry } from "../vault/waiting.js";

const FIELD_LENGTH = 60;
const REASON_LENGTH = 300;
/** A credential that starts within a field's length is recognized from this much text, however long the rest is. */
const SCANNED_LENGTH = 4096;

export type Attempt = Pick<Entry, "caller" | "account" | "tool">;

/** Writes one entry: into a write's own transaction, or into the share for its kind. */
export function audit(
  host: Host,
  where: Database | Exclude<Share, "writes">,
  entry: Omit<Entry, "time">,
): Promise<void> {
  const safe = harmless(host, entry);
  if (typeof where !== "string") return appendEntries(host.store.queries, where, "writes", [safe]);
  return appendTogether(host.store, where, safe).catch((error) => {
    if (host.vault.isOpen()) throw error;
    return holdEntry(host, safe);
  });
}

/** Writes an external tool's entry before it runs, and returns the function that completes that same entry. */
export async function beginAudit(
  host: Host,
  share: "writes" | "reads",
  entry: Omit<Entry, "time">,
): Promise<CompleteEntry> {
  const db = share === "writes" ? host.store.writer : host.store.activity;
  const complete = await beginEntry(host.store.queries, db, share, harmless(host, entry));
  return (end) => complete(harmless(host, { ...entry, ...end }));
}

function harmless({ config, now }: Host, entry: Omit<Entry, "time">): Entry {
  const safe = (text: string, length: number): string =>
    text && shorten(printable(maskCredentials((config.scrub?.(text) ?? text).slice(0, SCANNED_LENGTH))), length);
  return {
    time: now().toISOString(),
    account: entry.account,
    caller: safe(entry.caller, FIELD_LENGTH),
    tool: safe(entry.tool, FIELD_LENGTH),
    target: safe(entry.target, FIELD_LENGTH),
    outcome: entry.outcome,
    reason: safe(entry.reason, REASON_LENGTH),
  };
}
