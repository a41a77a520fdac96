import type { AliasedExpression, Generated, Kysely, SelectQueryBuilder } from "kysely";

export type ClientStatus = "pending" | "approved" | "denied";

export interface AuditRow {
  seq: Generated<number>;
  time: string;
  /** Orders entries of the same millisecond across shares. */
  tick: number;
  account: string;
  caller: string;
  tool: string;
  target: string;
  outcome: "ok" | "refused" | "failed";
  reason: string;
  durationMs: number | null;
  requestId: string | null;
}

interface HasClaims {
  /** JSON. */
  claims?: string | null;
}

/** The runtime's own tables. Times are RFC 3339 text in UTC, which sorts the same on every database. */
export interface SystemTables {
  tw_meta: { name: string; value: string };
  tw_accounts: { login: string; name: string; role: string; passwordHash: string; createdAt: string } & HasClaims;
  /** Each has a copy of its account's claims, so that a call reads one row. */
  tw_tokens: HasClaims & {
    id: string;
    digest: string;
    prefix: string;
    account: string;
    name: string;
    role: string;
    createdAt: string;
    expiresAt: string;
    lastUsedAt: string | null;
    /** A time, or the `Suspension` for which it is refused while its account stays as it is. */
    revokedAt: string | null;
  };
  tw_clients: HasClaims & {
    id: string;
    name: string;
    path: string;
    status: ClientStatus;
    role: string | null;
    /** JSON: the cells that the owner has set or cleared on top of the role's. */
    edits: string;
    createdAt: string;
  };
  /** Sign-ins to the console, and the one-time links that lead to one. */
  tw_sessions: { digest: string; kind: "session" | "link"; account: string; expiresAt: string };
  /** Calls that need a person's agreement. One that is `asked` was put to the caller's client, and not to the console. */
  tw_approvals: {
    id: string;
    /** Of the caller, the tool and the arguments. */
    digest: string;
    status: "asked" | "pending" | "allowed" | "denied";
    account: string;
    caller: string;
    tool: string;
    /** JSON, with the secrets masked. */
    arguments: string;
    question: string;
    expiresAt: string;
  };
  /** The rate windows that replicas share. */
  tw_rates: { digest: string; used: number; ends: number };
  tw_switches: { name: string; isOn: number };
  tw_audit_writes: AuditRow;
  tw_audit_reads: AuditRow;
  tw_audit_refusals: AuditRow;
  tw_audit_admissions: AuditRow;
}

/** The tables of `Store.activity`. */
export const ACTIVITY_TABLES = ["tw_audit_reads", "tw_audit_refusals", "tw_audit_admissions"] as const;

export type Database = Kysely<SystemTables>;

export type AnyTables = Record<string, Record<string, unknown>>;

export type Rows = SelectQueryBuilder<AnyTables, string, Record<string, unknown>>;

/** Rows that stand in for a table, under its name. */
export type StandIn = AliasedExpression<Record<string, unknown>, string>;

/** The same connection, for tables whose names come from a spec. */
export function anyTables(db: Database): Kysely<AnyTables> {
  return db as unknown as Kysely<AnyTables>;
}
