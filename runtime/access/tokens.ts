import { validate as isUuid, v7 as uuid } from "uuid";
import { RateLimited } from "../guards/rate-limit.js";
import type { Host } from "../host/host.js";
import { describeFailure } from "../log.js";
import type { Database, SystemTables } from "../store/tables.js";
import { printable } from "../text/printable.js";
import { ToolError } from "../tool-error.js";
import type { Account } from "./accounts.js";
import { holdInstead, isHeld, releaseRevocation } from "./held-revocations.js";
import { isWithin, knownRole } from "./roles.js";
import { digestOf, newToken } from "./secret-token.js";

export type Token = SystemTables["tw_tokens"];

export interface TokenRequest {
  readonly name: string;
  readonly days: number;
  readonly role?: string;
}

export class InvalidToken extends ToolError {
  readonly field: keyof TokenRequest;

  constructor(field: keyof TokenRequest, message: string) {
    super("invalid_arguments", message);
    this.field = field;
  }
}

const DAY_MS = 86_400_000;
/** Of the random part, this many characters are kept, for telling tokens apart. */
const SHOWN_CHARACTERS = 8;
const USE_NOTED_EVERY_MS = 60_000;

/** Returns the token's text, which is not kept, and its row. */
export async function createToken(host: Host, account: Account, request: TokenRequest): Promise<[string, Token]> {
  const { prefix } = host.server.policy.tokens;
  const secret = newToken(prefix);
  const now = host.now();
  const token: Token = {
    id: uuid(),
    digest: digestOf(secret),
    prefix: secret.slice(0, prefix.length + SHOWN_CHARACTERS),
    account: account.name,
    name: tokenName(request.name),
    role: tokenRole(host, account, request.role),
    createdAt: now.toISOString(),
    expiresAt: new Date(now.getTime() + lifetime(host, request.days) * DAY_MS).toISOString(),
    lastUsedAt: null,
    revokedAt: null,
  };
  await host.store.writer.transaction().execute(async (db) => {
    // Writing the account's row holds it to the end, so replicas count an account's tokens one after another.
    await db.updateTable("tw_accounts").set({ name: account.name }).where("login", "=", account.login).execute();
    await checkLimits(host, db, account.name, now);
    await db.insertInto("tw_tokens").values(token).execute();
  });
  return [secret, token];
}

function tokenName(typed: string): string {
  const name = typed.trim();
  if (name !== "" && [...name].length <= 80 && printable(name) === name) return name;
  throw new InvalidToken("name", "A token's name is one line of 1 to 80 characters.");
}

function tokenRole({ server }: Host, account: Account, role = account.role): string {
  if (isWithin(server, knownRole(server.policy, role), account.role)) return role;
  throw new ToolError("forbidden", `The role ${role} allows more than the account's own, ${account.role}.`);
}

function lifetime(host: Host, days: number): number {
  const { lifetimesDays } = host.server.policy.tokens;
  if (lifetimesDays.includes(days)) return days;
  throw new InvalidToken("days", `A token lasts one of these numbers of days: ${lifetimesDays.join(", ")}.`);
}

/** Ended tokens stay in the table while they count toward the limit on creating, and no longer. */
async function checkLimits(host: Host, db: Database, account: string, now: Date): Promise<void> {
  const { perAccount, creations } = host.server.policy.tokens;
  const since = new Date(now.getTime() - creations.perMs).toISOString();
  const tokens = await db
    .selectFrom("tw_tokens")
    .selectAll()
    .where("account", "=", account)
    .orderBy("createdAt")
    .execute();
  const hasEnded = (token: Token): boolean => token.revokedAt !== null || token.expiresAt <= now.toISOString();

  if (tokens.filter((token) => !hasEnded(token)).length >= perAccount) {
    throw new ToolError("conflict", `An account holds at most ${perAccount} tokens. Revoke one first.`);
  }
  const oldestCounted = tokens.filter((token) => token.createdAt > since).at(-creations.calls);
  if (oldestCounted) throw new RateLimited("new tokens", Date.parse(oldestCounted.createdAt) - Date.parse(since));
  const spent = tokens.filter((token) => hasEnded(token) && token.createdAt <= since).map(({ id }) => id);
  if (spent.length > 0) await db.deleteFrom("tw_tokens").where("id", "in", spent).execute();
}

export async function findToken(host: Host, secret: string): Promise<Token | undefined> {
  const { store } = host;
  const digest = digestOf(secret);
  const [token] = await store.shared.read(digest, async () => {
    const found = await store.queries.run(store.reader, "token", [digest], ([digest]) =>
      store.reader.selectFrom("tw_tokens").selectAll().where("digest", "=", digest),
    );
    return found.map((row) => (isHeld(host, "token", row.id) ? { ...row, revokedAt: host.now().toISOString() } : row));
  });
  return token;
}

export async function listTokens(host: Host, account?: string): Promise<Token[]> {
  const all = host.store.reader.selectFrom("tw_tokens").selectAll().where("revokedAt", "is", null).orderBy("id");
  const tokens = await (account === undefined ? all : all.where("account", "=", account)).execute();
  return tokens.filter(({ id }) => !isHeld(host, "token", id));
}

export async function revokeToken(host: Host, typed: string, account?: string): Promise<void> {
  const { reader, writer } = host.store;
  const id = isUuid(typed) ? typed.toLowerCase() : "";
  const token = await reader
    .selectFrom("tw_tokens")
    .select("id")
    .where((where) => where.and({ id, account }))
    .where("revokedAt", "is", null)
    .executeTakeFirst();
  if (!token) throw new ToolError("not_found", "There is no such token. `token list` shows their ids.");
  await writer
    .updateTable("tw_tokens")
    .set({ revokedAt: host.now().toISOString() })
    .where("id", "=", id)
    .execute()
    .then(
      () => releaseRevocation(host, "token", id),
      (error) => holdInstead(host, "token", id, error),
    );
}

const noting = new Set<string>();

/** Keeps `lastUsedAt` right to the minute, without making the request wait for the writer. */
export function noteUse(host: Host, { id, lastUsedAt }: Token): void {
  const now = host.now();
  if (noting.has(id) || (lastUsedAt !== null && now.getTime() - Date.parse(lastUsedAt) < USE_NOTED_EVERY_MS)) return;
  noting.add(id);
  host.store.writer
    .updateTable("tw_tokens")
    .set({ lastUsedAt: now.toISOString() })
    .where("id", "=", id)
    .execute()
    .catch((error) => host.log("warn", `A token's last use was not recorded: ${describeFailure(host, error)}`))
    .finally(() => noting.delete(id));
}
