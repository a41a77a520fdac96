import type { CompleteEntry, Entry, Share } from "../../core/ports.js";
import { DEFAULT_TIMEOUT_MS } from "../../core/request.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Site } from "../../definition/site.js";
import type { Scrub } from "../../guards/scrubber.js";
import { AT_ONCE, END_OF_TURN, Gathering } from "../../store/gathering.js";
import type { Insert } from "../../store/insert-rows.js";
import { insertRows } from "../../store/insert-rows.js";
import { SharedCommits } from "../../store/shared-commits.js";
import type { Store } from "../../store/store.js";
import type { Database } from "../../store/tables.js";
import type { Work } from "../../store/work.js";
import { isTracing, noteOnSpan } from "../../telemetry/spans.js";
import { shorten } from "../../text/code-points.js";
import { maskCredentials } from "../../text/credentials.js";
import { printable } from "../../text/printable.js";
import { isoTime } from "../../text/times.js";
import type { Vault } from "../../vault/vault.js";
import { holdEntry } from "../waiting.js";
import type { Begun } from "./entries.js";
import { appendEntries, beginEntries, endEntries, type StoredEntry } from "./entries.js";

const FIELD_LENGTH = 60;
const REASON_LENGTH = 300;
const MOST_NAMES = 10_000;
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

/** Callers that arrive together share a commit. */
interface Batches {
  readonly whole: Gathering<StoredEntry>;
  readonly begun: Gathering<StoredEntry, Begun[]>;
  readonly ended: Gathering<readonly [Begun, StoredEntry]>;
}

/** Writes the audit log. No entry holds a credential, a control character or much text. */
export class AuditLog {
  readonly #names = new Set<string>();
  readonly #shares = new Map<Share, Batches>();
  readonly #commits: SharedCommits<{ readonly inserts: readonly Insert[]; readonly entry: StoredEntry }>;

  constructor(private readonly parts: Parts) {
    const { queries } = parts.store;
    for (const { name } of parts.server.records) this.#safeName(name);
    this.#commits = new SharedCommits(parts, async (db, writes) => {
      await insertRows(
        queries,
        db,
        writes.flatMap(({ inserts }) => inserts),
      );
      await appendEntries(
        queries,
        db,
        "writes",
        writes.map(({ entry }) => entry),
      );
    });
  }

  /** Resolves once the entry is committed. */
  write(share: Exclude<Share, "writes">, entry: Entry): Promise<void> {
    const { server, site, store, vault } = this.parts;
    const safe = this.#harmless(entry);
    this.#tell(safe);
    return this.#batchesOf(share)
      .whole.add(safe)
      .catch((error) => {
        if (vault.isOpen()) throw error;
        return holdEntry(site, store, {
          ...safe,
          tool: server.tools.find(({ name }) => name === safe.tool)?.name ?? "",
        });
      });
  }

  commit(work: Work, entry: Entry): Promise<void> {
    const { queries } = this.parts.store;
    const inserts = work.takeAdded();
    if (inserts.length > 0) {
      const safe = this.#harmless(entry);
      return this.#commits
        .add({ inserts, entry: safe }, work.limitMs ?? DEFAULT_TIMEOUT_MS)
        .then(() => this.#tell(safe));
    }
    let written: StoredEntry | undefined;
    const append = (db: Database | undefined): Promise<unknown> => {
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
    const { begun, ended } = this.#batchesOf(share);
    const at = begun.size;
    const place = (await begun.add(this.#harmless(entry)))[at] as Begun;
    return (ending) => {
      const safe = this.#harmless(ending);
      return ended.add([place, safe]).then(() => this.#tell(safe));
    };
  }

  #batchesOf(share: Share): Batches {
    const { queries, writer, activity } = this.parts.store;
    const db = share === "writes" ? writer : activity;
    const batches = this.#shares.get(share) ?? {
      whole: new Gathering(END_OF_TURN, async (entries) => void (await appendEntries(queries, db, share, entries))),
      begun: new Gathering(AT_ONCE, (entries) => beginEntries(queries, db, share, entries)),
      ended: new Gathering(END_OF_TURN, (entries) => endEntries(queries, db, share, entries)),
    };
    this.#shares.set(share, batches);
    return batches;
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
    return {
      time: isoTime(this.parts.now()),
      account,
      caller: this.#safeName(caller),
      tool: this.#safeName(tool),
      target: this.#names.has(target) ? target : this.#safe(target),
      outcome,
      reason: this.#safe(reason, REASON_LENGTH),
      durationMs: durationMs ?? null,
      requestId: requestId ?? null,
    };
  }

  #safe(text: string, length = FIELD_LENGTH): string {
    return (
      text && shorten(printable(maskCredentials((this.parts.scrub?.(text) ?? text).slice(0, SCANNED_LENGTH))), length)
    );
  }

  /** The same few names come again and again. Only one with nothing to hide is kept. */
  #safeName(name: string): string {
    if (this.#names.has(name)) return name;
    const safe = this.#safe(name);
    if (safe === name && this.#names.size < MOST_NAMES) this.#names.add(name);
    return safe;
  }
}
