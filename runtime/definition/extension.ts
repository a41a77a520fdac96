import type { Expression, Kysely } from "kysely";
import type { Log } from "../base/log.js";
import type { ConsoleExtension } from "./console.js";
import type { Identify } from "./identify.js";
import type { Records } from "./records.js";
import type { TestSupport } from "./test-support.js";

/** The store as an extension sees it. `db.withTables<MyTables>()` gives it types. */
export type ExtensionDatabase = Kysely<Record<never, never>>;

/**
 * The database's own column types. A `key` is text of up to 255 characters that can be indexed, and a `shortKey` of up
 * to 64. One index has room for three keys, or twelve short ones.
 */
export type ColumnTypes = Readonly<Record<"shortKey" | "key" | "text" | "integer" | "number", Expression<unknown>>>;

export interface Migration {
  /** Recorded once it has run, so it never changes. */
  readonly name: string;
  /**
   * Indexes, triggers, views and constraints on a record's table that are dropped, where the store has them, before
   * the records' tables change. `up` runs after that change, and may make them anew.
   */
  readonly drops?: readonly string[];
  up(db: ExtensionDatabase, types: ColumnTypes): Promise<void>;
}

export interface Transaction {
  readonly db: ExtensionDatabase;
  /** Sets the texts by which a row of a record in `indexed` is found. With none, the row leaves the index. */
  index(record: string, key: string, texts: readonly string[]): Promise<void>;
  /** As the context's `records`, but inside this transaction. */
  records<Kinds>(account?: string): Records<Kinds>;
}

export interface ExtensionContext {
  /** For reading. It never waits for a write. */
  readonly db: ExtensionDatabase;
  /** Runs `work` in one transaction, which is on disk when the promise resolves. */
  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Runs `work`, which only reads, on the store as it is now. On the embedded store, no write waits for it. */
  snapshot<T>(work: (snapshot: Pick<Transaction, "db" | "records">) => Promise<T>): Promise<T>;
  /**
   * Writes an owner-only file that appears whole or not at all. If the process is killed, the next command removes what
   * was written. The data folder of an encrypted vault is refused.
   */
  writeFile(path: string, content: AsyncIterable<string | Uint8Array>): Promise<void>;
  /** The spec's records as an account has them, or by default as the owner and the pipe's clients do. */
  records<Kinds>(account?: string): Records<Kinds>;
  /** The name under which that account's rows are stored. Throws `not_found` if there is no such account. */
  account(name: string): Promise<string>;
  now(): Date;
  /** The server's log. What is shaped like a credential is masked. */
  readonly log: Log;
  /** Which of the extension's `flags` were given, by their names in camel case. */
  readonly flags: Readonly<Record<string, boolean | undefined>>;
}

/** Work that a serving process does beside calls: once at its start, and again `everyMs` after each run has ended. */
export interface Job<Context = ExtensionContext> {
  readonly everyMs: number;
  /** The signal is aborted when the server stops, which waits for the run to end. A failure is logged. */
  run(context: Context, signal: AbortSignal): Promise<void>;
}

export interface Invocation {
  readonly args: readonly string[];
  readonly options: Readonly<Record<string, string | undefined>>;
  readonly flags: Readonly<Record<string, boolean | undefined>>;
  /** Where the command was typed. It may run in the host, whose own folder is another. */
  readonly cwd: string;
  readonly password?: string;
  /**
   * Aborted by Ctrl-C or SIGTERM, or when the process in which the command was typed has gone. From then on, the
   * context's `write`, `records` and `writeFile` throw its reason, and what they had not committed is undone.
   */
  readonly signal: AbortSignal;
}

export interface CommandResult {
  /** The result, for standard output. */
  readonly text?: string;
  /** The result of a command that lists: a table, or an array with `--json`. */
  readonly rows?: readonly object[];
  /** For standard error. */
  readonly note?: string;
  /** Makes the exit status 1. */
  readonly failed?: boolean;
}

export interface Command<Context = ExtensionContext> {
  /** The words and arguments, as in `token revoke <id>` or `subscribe <source...>`. */
  readonly usage: string;
  readonly description: string;
  readonly options?: readonly { readonly flags: string; readonly description: string; readonly required?: boolean }[];
  /** Adds `--json`. */
  readonly lists?: boolean;
  /** Asks for a password at the terminal, or reads it with `--password-stdin`. */
  readonly readsPassword?: boolean;
  /** It may go on writing after its `signal`, to put things in order, and its process waits until it has. */
  readonly finishesItself?: boolean;
  run(invocation: Invocation, context: Context): Promise<CommandResult>;
}

/** What one server adds that a spec cannot say. */
export interface Extension {
  readonly migrations?: readonly Migration[];
  /** `table:` records whose search index the extension fills. Without one, a search reads through the rows. */
  readonly indexed?: readonly string[];
  readonly commands?: readonly Command[];
  /** Flags without a value that `serve` and every other command take, such as `--offline`. */
  readonly flags?: readonly { readonly flag: string; readonly description: string }[];
  readonly jobs?: readonly Job[];
  /** What the extension keeps for each account. Without this, removing an account leaves it where it is. */
  readonly accountData?: {
    /** Told to the owner before an account is removed, such as "Its subscriptions are deleted." */
    readonly warning: string;
    /** Runs in the transaction that removes the account, and again before its name is given to a new one. */
    remove(account: string, transaction: Pick<Transaction, "db" | "index">): Promise<void>;
  };
  readonly console?: ConsoleExtension;
  readonly identify?: Identify;
  readonly testing?: TestSupport;
}
