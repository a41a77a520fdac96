import type { Cell } from "../definition/policy.js";

/** Whom the audit log names. */
export interface Sender {
  readonly name: string;
  readonly account: string;
}

/** Whoever was admitted. */
export interface Caller extends Sender {
  readonly role: string;
  readonly cells: ReadonlySet<Cell>;
  /** Callers with one key share a rate limit. */
  readonly rateKey: string;
  /** Tells apart callers that share that key, such as the tokens of one account. */
  readonly credential?: string;
  /** What the account, the client or the extension's `identify` says of the caller. */
  readonly claims?: Readonly<Record<string, unknown>>;
}
