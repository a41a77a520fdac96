import type { IncomingMessage } from "node:http";

/** All pipe clients act for this account. */
export const OWNER_ACCOUNT = "@owner";

/** Before the name of each account that an OAuth provider vouches for. No other account can begin so. */
export const PROVIDER_PREFIX = "@oauth:";

export interface Identity {
  /** Owned rows are stored under this name. It needs no `account add`, and cannot begin with `@`. */
  readonly account: string;
  readonly role: string;
  /** Handed to handlers as `context.caller.claims`. */
  readonly claims?: Readonly<Record<string, unknown>>;
}

/** Says who sent an HTTP request, in place of the server's own tokens. Null refuses it, and so does a throw. */
export type Identify = (request: IncomingMessage) => Identity | null | Promise<Identity | null>;
