import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import { CompiledQueries } from "../store/compiled-queries.js";
import { causeOfRefusal } from "../store/dialects/database-down.js";
import { SharedTrips } from "../store/shared-trips.js";
import type { Kind, Refused } from "./kind.js";
import type { OpenLink, Use } from "./link-pool.js";
import { LinkPool } from "./link-pool.js";
import type { Lender } from "./session.js";
import { SourceFailure, SourceSession } from "./session.js";

const READERS = 8;
const WRITERS = 4;
/** While a source is away, every call would log the same line. */
const QUIET_MS = 10_000;

const FAILURES: Partial<Record<Refused["why"], (source: string) => string>> = {
  busy: (source) => `The source ${source} is busy. Try again.`,
  slow: (source) => `The source ${source} stopped a statement that took too long.`,
  missing: (source) => `The source ${source} does not fit the spec. The server's log has the cause.`,
  privilege: (source) => `The source ${source} does not let the server do this.`,
  readOnly: (source) => `The source ${source} refused a write where it may only be read.`,
};

export interface SourceOptions {
  readonly name: string;
  readonly kind: Kind;
  readonly open: OpenLink;
  readonly readOnly?: boolean;
  readonly sharesTrips?: boolean;
  readonly log: Log;
}

/** A database with its connections. Nothing connects until a call asks, so it comes back by itself. */
export class Source implements Lender {
  readonly kind: Kind;
  readonly pools: Readonly<Record<Use, LinkPool>>;
  readonly queries: CompiledQueries = new CompiledQueries();
  readonly trips: SharedTrips | undefined;
  /** Counts the failures after which its tables may have changed. */
  upsets = 0;
  #logged = { detail: "", at: 0 };

  constructor(private readonly options: SourceOptions) {
    const { name, kind, open, readOnly } = options;
    const refuse = async (): Promise<never> => {
      throw new ToolError("forbidden", `The source ${name} is read-only.`);
    };
    this.kind = kind;
    if (options.sharesTrips) this.trips = new SharedTrips((reads) => this.session().readEach(reads));
    this.pools = {
      read: new LinkPool(() => open("read"), READERS),
      write: new LinkPool(readOnly ? refuse : () => open("write"), WRITERS),
    };
  }

  session(): SourceSession {
    return new SourceSession(this);
  }

  failure(error: unknown): unknown {
    if (error instanceof ToolError) return error;
    const { name, log } = this.options;
    const refused = this.kind.refusalOf(error);
    const words = refused ? FAILURES[refused.why]?.(name) : `The source ${name} cannot be reached. Try again later.`;
    if (!refused || refused.why === "missing" || refused.why === "statement") this.upsets++;
    if (!words) return error;

    const { code = "no answer", message } = error as { code?: string; message: string };
    const cause = refused ? message : causeOfRefusal(error);
    const detail = cause ?? `it cannot be reached (${code})`;
    if (detail !== this.#logged.detail || performance.now() - this.#logged.at > QUIET_MS) {
      this.#logged = { detail, at: performance.now() };
      log("error", `The source ${name}: ${detail}.`);
    }
    return new SourceFailure(words, detail, cause === undefined || refused?.why === "busy");
  }

  close(): void {
    for (const pool of Object.values(this.pools)) pool.end();
  }
}
