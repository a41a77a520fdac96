import { appendEntry, type Entry, type Share } from "../audit/audit-log.js";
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
  const safe: Entry = {
    time: host.now().toISOString(),
    account: entry.account,
    caller: harmless(entry.caller, FIELD_LENGTH),
    tool: harmless(entry.tool, FIELD_LENGTH),
    target: harmless(entry.target, FIELD_LENGTH),
    outcome: entry.outcome,
    reason: harmless(entry.reason, REASON_LENGTH),
  };
  if (typeof where !== "string") return appendEntry(where, "writes", safe);
  return host.vault.isOpen() ? appendEntry(host.store.activity, where, safe) : holdEntry(host, safe);
}

function harmless(text: string, length: number): string {
  return text === "" ? text : shorten(printable(maskCredentials(text.slice(0, SCANNED_LENGTH))), length);
}
