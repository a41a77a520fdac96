import type { KeyObject } from "node:crypto";
import type { Log } from "../base/log.js";
import type { Cell, Policy } from "../definition/policy.js";
import type { Scrub } from "../guards/scrubber.js";
import type { Values } from "../schema/schema.js";
import type { Caller } from "./caller.js";

export interface Entry {
  readonly caller: string;
  readonly account: string;
  readonly tool: string;
  readonly target: string;
  readonly outcome: "ok" | "refused" | "failed";
  readonly reason: string;
  /** Only a request has these. */
  readonly durationMs?: number;
  readonly requestId?: string;
}

/** The audit log keeps each kind of entry apart, so that a flood of one cannot push out another. */
export type Share = "writes" | "reads" | "refusals" | "admissions";

export type CompleteEntry = (entry: Entry) => Promise<void>;

/** One call's reads and writes. */
export interface CallWork {
  /** Some source has committed its part, which nothing undoes. */
  readonly hasSaved: boolean;
  /** Waits for the steps that were started, and takes no more. */
  settle(): Promise<void>;
  commit(): Promise<void>;
  abandon(): Promise<void>;
}

/** A call that needs a person's agreement. */
export interface Asking {
  readonly caller: Caller;
  readonly tool: string;
  readonly input: Values;
  /** The input with its secrets masked. */
  readonly shown: Values;
  readonly text: string;
}

/** All that the stages need of the world. */
export interface Ports {
  readonly policy: Policy;
  readonly ignoredArguments: readonly string[];
  /** The cells that write to a source, where an audit entry cannot commit along with the change. */
  readonly sourceWrites: ReadonlySet<Cell>;
  readonly vault: { assertUnlocked(): void; touch(): void };
  readonly rates: { limit(key: string): Promise<void> };
  readonly switches: { off(): Promise<readonly string[]> };
  readonly store: {
    assertFits(): Promise<void>;
    begin(terms: { readonly timeoutMs: number; readonly writesOnePart?: boolean }): CallWork;
    /** Plain words for an error that is the machine's and not the program's. */
    explain(error: unknown): string | undefined;
  };
  readonly audit: {
    write(share: "refusals" | "admissions", entry: Entry): Promise<void>;
    begin(share: "reads" | "writes", entry: Entry): Promise<CompleteEntry>;
    /** Commits the work's writes and the entry together. */
    commit(work: CallWork, entry: Entry): Promise<void>;
  };
  readonly approvals: {
    askClient(asking: Asking): Promise<string>;
    spendQuestion(asking: Asking, state: string): Promise<boolean>;
    askInConsole(asking: Asking): Promise<string>;
    spendDecision(asking: Asking): Promise<"allowed" | "denied" | undefined>;
  };
  /** For the state of a call that asks. The key is in the store, so any replica can take the answer. */
  readonly signing: { key(): KeyObject; now(): Date };
  readonly log: Log;
  /** Masks the secrets of the server's config, if it has any. */
  readonly scrub?: Scrub;
}
