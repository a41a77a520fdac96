import { validate as isUuid, v7 as uuid } from "uuid";
import type { Log } from "../base/log.js";
import { digestOf, newToken } from "../base/secret-token.js";
import { FieldError, RateLimited, ToolError } from "../base/tool-error.js";
import type { Policy } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { describeFailure, type Store } from "../store/store.js";
import type { Database, SystemTables } from "../store/tables.js";
import { printable } from "../text/printable.js";
import { type Account, currentAccount, holdAccount, isDisabled } from "./accounts.js";
import { holdInstead, isHeld, releaseRevocation } from "./held-revocations.js";
import { knownRole, rolesWithin } from "./roles.js";
import { isUnrevoked, suspensionOf } from "./suspensions.js";

export type Token = SystemTables["tw_tokens"];

export interface TokenRequest {
  readonly name: string;
  readonly days: number;
  readonly role?: string;
  /** It stands for an OAuth grant, whose client is given tokens of its own and never this one's text. */
  readonly isGrant?: boolean;
}

/** What a grant has in place of the start of a token's text. No prefix has a space. */
export const GRANT_PREFIX = "OAuth grant";

const DAY_MS = 86_400_000;
/** Of the random part, this many characters are kept, for telling tokens apart. */
const SHOWN_CHARACTERS = 8;
const USE_NOTED_EVERY_MS = 60_000;

export class Tokens {
  readonly #noting = new Set<string>();

  constructor(private readonly parts: { store: Store; server: ServerDefinition; site: Site; log: Log; now(): Date }) {}

  /** Returns the token's text, which is not kept, and its row. It goes by the account as that is stored by then. */
  createFor(account: Account, request: TokenRequest): Promise<[string, Token]> {
    return this.#inTurn(account, async (db) => {
      const current = await currentAccount(db, account);
      if (isDisabled(current))
        throw new ToolError("conflict", `The account ${current.name} is disabled. Enable it first.`);
      return this.#insert(db, current, request);
    });
  }

  /** The same for the account as it is given, which lets the conformance suite try every role on one account's rows. */
  create(account: Account, request: TokenRequest): Promise<[string, Token]> {
    return this.#inTurn(account, (db) => this.#insert(db, account, request));
  }

  #inTurn<T>(account: Account, work: (db: Database) => Promise<T>): Promise<T> {
    return this.parts.store.writer.transaction().execute(async (db) => {
      // So replicas count an account's tokens one after another.
      await holdAccount(db, account);
      return work(db);
    });
  }

  async #insert(
    db: Database,
    account: Account,
    { name: typed, days, role = account.role, isGrant }: TokenRequest,
  ): Promise<[string, Token]> {
    const { server } = this.parts;
    const { prefix, lifetimesDays } = server.policy.tokens;
    const [name, secret, now] = [typed.trim(), newToken(prefix), this.parts.now()];
    if (name === "" || [...name].length > 80 || printable(name) !== name) {
      throw new FieldError("name", "A token's name is one line of 1 to 80 characters.");
    }
    if (!rolesWithin(server, account.role).includes(knownRole(server.policy, role))) {
      throw new FieldError(
        "role",
        `The role ${role} allows more than the account's own, ${account.role}.`,
        "forbidden",
      );
    }
    if (!lifetimesDays.includes(days)) {
      throw new FieldError("days", `A token lasts one of these numbers of days: ${lifetimesDays.join(", ")}.`);
    }
    const token: Token = {
      id: uuid(),
      digest: digestOf(secret),
      prefix: isGrant ? GRANT_PREFIX : secret.slice(0, prefix.length + SHOWN_CHARACTERS),
      account: account.name,
      name,
      role,
      createdAt: now.toISOString(),
      expiresAt: new Date(now.getTime() + days * DAY_MS).toISOString(),
      lastUsedAt: null,
      revokedAt: null,
      claims: account.claims,
    };
    await checkLimits(server.policy, db, account.name, now);
    await db.insertInto("tw_tokens").values(token).execute();
    return [secret, token];
  }

  async find(secret: string): Promise<Token | undefined> {
    const { store, site, now } = this.parts;
    const digest = digestOf(secret);
    return store.shared.read(digest, async () => {
      const [token] = await store.queries.run(store.reader, "token", [digest], ([digest]) =>
        store.reader.selectFrom("tw_tokens").selectAll().where("digest", "=", digest),
      );
      return token && isHeld(site, "token", token.id) ? { ...token, revokedAt: now().toISOString() } : token;
    });
  }

  async withId(id: string): Promise<Token | undefined> {
    const { store, site, now } = this.parts;
    const token = await store.reader.selectFrom("tw_tokens").selectAll().where("id", "=", id).executeTakeFirst();
    return token && isHeld(site, "token", id) ? { ...token, revokedAt: now().toISOString() } : token;
  }

  async list(account?: string): Promise<Token[]> {
    const tokens = await this.#live({ account }).orderBy("id").execute();
    return tokens.filter(({ id }) => !isHeld(this.parts.site, "token", id));
  }

  async revoke(typed: string, account?: string): Promise<Token> {
    const { store, site, now } = this.parts;
    const id = isUuid(typed) ? typed.toLowerCase() : "";
    const token = await this.#live({ id, account }).executeTakeFirst();
    if (!token) throw new ToolError("not_found", "There is no such token. `token list` shows their ids.");
    await store.writer
      .updateTable("tw_tokens")
      .set({ revokedAt: now().toISOString() })
      .where("id", "=", id)
      .execute()
      .then(
        () => releaseRevocation(site, "token", id),
        (error) => holdInstead(site, "token", id, error),
      );
    return token;
  }

  /** Keeps `lastUsedAt` right to the minute, without making the request wait for the writer. */
  noteUse({ id, lastUsedAt }: Token, now: Date): void {
    const { store, log } = this.parts;
    if (this.#noting.has(id) || now.getTime() - Date.parse(lastUsedAt ?? "") < USE_NOTED_EVERY_MS) return;
    this.#noting.add(id);
    store.writer
      .updateTable("tw_tokens")
      .set({ lastUsedAt: now.toISOString() })
      .where("id", "=", id)
      .execute()
      .catch((error) => log("warn", `A token's last use was not recorded: ${describeFailure(store, error)}`))
      .finally(() => this.#noting.delete(id));
  }

  #live(equal: Partial<Token>) {
    const tokens = this.parts.store.reader.selectFrom("tw_tokens").selectAll();
    return tokens.where(isUnrevoked).where((where) => where.and(equal));
  }
}

/** Ended tokens stay in the table while they count toward the limit on creating, and no longer. */
async function checkLimits(policy: Policy, db: Database, account: string, now: Date): Promise<void> {
  const { perAccount, creations } = policy.tokens;
  const since = new Date(now.getTime() - creations.perMs).toISOString();
  const tokens = await db
    .selectFrom("tw_tokens")
    .selectAll()
    .where("account", "=", account)
    .orderBy("createdAt")
    .execute();
  const hasEnded = (token: Token): boolean =>
    (token.revokedAt !== null && !suspensionOf(token)) || token.expiresAt <= now.toISOString();

  if (tokens.filter((token) => !hasEnded(token)).length >= perAccount) {
    throw new ToolError("conflict", `An account holds at most ${perAccount} tokens. Revoke one first.`);
  }
  const oldestCounted = tokens.filter((token) => token.createdAt > since).at(-creations.calls);
  if (oldestCounted) throw new RateLimited("new tokens", Date.parse(oldestCounted.createdAt) - Date.parse(since));
  const spent = tokens.filter((token) => hasEnded(token) && token.createdAt <= since).map(({ id }) => id);
  if (spent.length > 0) await db.deleteFrom("tw_tokens").where("id", "in", spent).execute();
}
