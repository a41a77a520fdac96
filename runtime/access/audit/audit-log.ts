import { setImmediate } from "node:timers/promises";
import type { CompleteEntry, Entry, Share } from "../../core/ports.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Site } from "../../definition/site.js";
import type { Scrub } from "../../guards/scrubber.js";
import type { Store } from "../../store/store.js";
import type { Database } from "../../store/tables.js";
import type { Work } from "../../store/work.js";
import { isTracing, noteOnSpan } from "../../telemetry/spans.js";
import { shorten } from "../../text/code-points.js";
import { maskCredentials } from "../../text/credentials.js";
import { printable } from "../../text/printable.js";
import type { Vault } from "../../vault/vault.js";
import { holdEntry } from "../waiting.js";
import { appendEntries, beginEntry, type StoredEntry } from "./entries.js";

const FIELD_LENGTH = 60;
const REASON_LENGTH = 300;
/** A credential that starts within a field's length is recognized from this much text, however long the rest is. */
const SCANNED_LENGTH = 4096;

/** Each hears of every entry, once it has its outcome. */
export type Watchers = Set<(entry: StoredEntry) => void>;

interface Parts {
  readonly server: ServerDefinition;
  readonly site: Site;
  readonly store: Store;
  readonly vault: Vault;
  readonly scrub?: Scrub;
  readonly watchers?: Watchers;
  now(): Date;
}

/** Writes the audit log. No entry holds a credential, a control character or much text. */
export class AuditLog {
  readonly #gathering: Partial<Record<Share, { entries: StoredEntry[]; written: Promise<void> }>> = {};

  constructor(private readonly parts: Parts) {}

  /** Resolves once the entry is committed. Callers that arrive in one turn of the event loop share that commit. */
  write(share: Exclude<Share, "writes">, entry: Entry): Promise<void> {
    const { server, site, store, vault } = this.parts;
    const [safe, entries] = [this.#harmless(entry), [] as StoredEntry[]];
    this.#gathering[share] ??= {
      entries,
      written: setImmediate().then(() => {
        this.#gathering[share] = undefined;
        return appendEntries(store.queries, store.activity, share, entries);
      }),
    };
    this.#gathering[share].entries.push(safe);
    this.#tell(safe);
    return this.#gathering[share].written.catch((error) => {
      if (vault.isOpen()) throw error;
      return holdEntry(site, store, { ...safe, tool: server.tools.find(({ name }) => name === safe.tool)?.name ?? "" });
    });
  }

  commit(work: Work, entry: Entry): Promise<void> {
    const { queries } = this.parts.store;
    let written: StoredEntry | undefined;
    const append = (db: Database | undefined): Promise<void> => {
      written = db && this.#harmless(entry);
      return db ? appendEntries(queries, db, "writes", [written as StoredEntry]) : this.write("reads", entry);
    };
    return work.commit(append).then(() => written && this.#tell(written));
  }

  /** For a change that has been made outside the pipeline. */
  note(entry: Entry, db: Database = this.parts.store.writer): Promise<void> {
    const safe = this.#harmless(entry);
    return appendEntries(this.parts.store.queries, db, "writes", [safe]).then(() => this.#tell(safe));
  }

  /** Writes an external tool's entry before it runs, and returns the function that completes that same entry. */
  async begin(share: "writes" | "reads", entry: Entry): Promise<CompleteEntry> {
    const { queries, writer, activity } = this.parts.store;
    const complete = await beginEntry(queries, share === "writes" ? writer : activity, share, this.#harmless(entry));
    return (ended) => {
      const safe = this.#harmless(ended);
      return complete(safe).then(() => this.#tell(safe));
    };
  }

  #tell(entry: StoredEntry): void {
    for (const watcher of this.parts.watchers ?? []) watcher(entry);
    if (!isTracing() || !entry.requestId) return;
    const failure =
      entry.outcome === "ok"
        ? undefined
        : { "error.type": "tool_error", "toolwright.error.code": entry.reason.split(":", 1)[0] };
    noteOnSpan({ "toolwright.request.id": entry.requestId, ...failure });
  }

  #harmless({ account, caller, tool, target, outcome, reason, durationMs, requestId }: Entry): StoredEntry {
    const { scrub, now } = this.parts;
    const safe = (text: string, length = FIELD_LENGTH): string =>
      text && shorten(printable(maskCredentials((scrub?.(text) ?? text).slice(0, SCANNED_LENGTH))), length);
    return {
      time: now().toISOString(),
      account,
      caller: safe(caller),
      tool: safe(tool),
      target: safe(target),
      outcome,
      reason: safe(reason, REASON_LENGTH),
      durationMs: durationMs ?? null,
      requestId: requestId ?? null,
    };
  }
}
