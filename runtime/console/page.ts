import type { Account } from "../access/accounts.js";
import type { ConsolePage, Visit } from "../definition/console.js";
import type { Exchange } from "./exchange.js";
import type { VisitorRecords } from "./records/visitor-records.js";

/** A visit to one of the console's own pages, which may know more than an extension's. */
export interface OwnVisit extends Visit {
  /** Who is signed in. The owner has no account. */
  readonly as?: Account;
  readonly records: VisitorRecords;
}

export type OwnPage = ConsolePage<Exchange, OwnVisit>;

export function isOpenTo({ for: audience }: Pick<OwnPage, "for">, account: Account | undefined): boolean {
  return audience === "everyone" || audience === (account ? "accounts" : "owner");
}
