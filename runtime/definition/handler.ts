import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Log } from "../base/log.js";
import type { Ask } from "./ask.js";

export type ContentBlock = CallToolResult["content"][number];

/** What a handler returns when its tool declares no `output`. */
export type Content = readonly ContentBlock[] | { readonly content: readonly ContentBlock[] };

export interface HandlerContext<Records> {
  /** The operations in the tool's `needs`, on the caller's own rows, with secrets masked. */
  readonly records: Records;
  readonly caller: {
    readonly account: string;
    readonly role: string;
    /** What is known of the caller. `permissions.claims` gives each its type. */
    readonly claims: Readonly<Record<string, unknown>>;
  };
  /** The server's log. Each line names the tool, and has the secrets of the config and of the call masked. */
  readonly log: Log;
  /** Aborted at the time limit, after which `records` throws. */
  readonly signal: AbortSignal;
  /** Tells a client that wants to know how far the call has come. `done` must grow from one note to the next. */
  readonly progress: (done: number, total?: number, message?: string) => void;
  /**
   * Asks the client's user. The call ends here with its writes undone, and starts again once there is an answer.
   * Throws `forbidden` if the user declines, and `unavailable` if the client cannot be asked.
   */
  readonly ask: Ask;
}

/** `Services` holds what the spec adds to the context: `config`, the types of the claims, and for an external tool `fetch`. */
export type ToolHandler<Input, Output, Records, Services = unknown> = (
  input: Input,
  context: HandlerContext<Records> & Services,
) => Output | Promise<Output>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** For each field, what it must equal, or comparisons that must all hold. A field without a value meets none. */
export type Where<Row> = { readonly [Name in keyof Row]?: Row[Name] | Comparisons<NonNullable<Row[Name]>> };

interface Comparisons<Value> {
  readonly in?: readonly Value[];
  readonly notIn?: readonly Value[];
  readonly atLeast?: Value;
  readonly atMost?: Value;
}

export interface PageOptions<Row> {
  /** From 1 to 1,000; 100 if left out. */
  readonly limit?: number;
  readonly cursor?: string | null;
  /** A field's name, with `-` before it for descending order. Newest first if left out. */
  readonly order?: (keyof Row & string) | `-${keyof Row & string}`;
  readonly where?: Where<Row>;
}

/** Every operation on one record. A handler's type picks those that its `needs` allow. */
export interface RecordAccess<Row, New, Changes, Key extends keyof Row, Id = Row[Key]> {
  /** Throws `not_found` when the caller has no such live row. */
  read(id: Id): Promise<Row>;
  list(options?: PageOptions<Row>): Promise<Page<Row>>;
  search(query: string, options?: PageOptions<Row>): Promise<Page<Row>>;
  count(where?: Where<Row>): Promise<number>;
  create(values: New): Promise<Pick<Row, Key>>;
  update(id: Id, changes: Changes): Promise<Pick<Row, Key>>;
  delete(id: Id): Promise<Pick<Row, Key>>;
}
