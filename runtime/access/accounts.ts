import { hash, verify } from "@node-rs/argon2";
import { digestOf } from "../base/secret-token.js";
import { FieldError, ToolError } from "../base/tool-error.js";
import type { Policy, Rate } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { Store } from "../store/store.js";
import type { Database, SystemTables } from "../store/tables.js";
import { fold } from "../text/fold.js";
import { checkNewPassword, spelt } from "../vault/password.js";
import type { ClaimChanges } from "./claims.js";
import { withClaims } from "./claims.js";
import type { RateLimits } from "./rate-limits.js";
import { knownRole } from "./roles.js";
import { suspendTokens } from "./suspensions.js";

export type Account = SystemTables["tw_accounts"];

/** No name starts with `@`, which keeps the pipe owner's account out of reach of HTTP. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;
const failures = (calls: number): Rate => ({ calls, perMs: 15 * 60_000 });

/**
 * Before a password's hash, as in a Unix shadow file, it marks a disabled account. No password fits such a hash, also
 * on a replica of the first release, and a sign-in that is under way sees that the hash has changed.
 */
const DISABLED = "!";

export const isDisabled = ({ passwordHash }: Account): boolean => passwordHash.startsWith(DISABLED);
const hashIn = (account: Account): string => account.passwordHash.slice(isDisabled(account) ? DISABLED.length : 0);
const marked = (hash: string, disabled: boolean): string => (disabled ? DISABLED + hash : hash);

/** The account as it is in this transaction. A later one of the same name is another account. */
export async function currentAccount(db: Database, { login, name, createdAt }: Account): Promise<Account> {
  const same = db
    .selectFrom("tw_accounts")
    .selectAll()
    .where((where) => where.and({ login, createdAt }));
  const account = await same.executeTakeFirst();
  if (account) return account;
  throw new ToolError("not_found", `The account ${name} has been removed.`);
}

/** Writes the account's row, which waits for any transaction that has it, and in a transaction holds it to the end. */
export async function holdAccount(db: Database, { login }: Account): Promise<void> {
  await db.updateTable("tw_accounts").set({ login }).where("login", "=", login).execute();
}

export class Accounts {
  constructor(private readonly parts: { store: Store; policy: Policy; site: Site; limits: RateLimits; now(): Date }) {}

  async add(
    typed: string,
    password: string,
    role: string | undefined = this.parts.policy.defaultRole,
    { claims, first }: { claims?: ClaimChanges; first?: (db: Database, account: Account) => Promise<void> } = {},
  ): Promise<Account> {
    const { store, policy, now } = this.parts;
    const name = typed.normalize("NFC");
    if (!NAME.test(name)) {
      throw new FieldError(
        "name",
        "An account's name has up to 64 letters, digits and . _ @ + -, and starts with a letter or a digit.",
      );
    }
    if (role === undefined) throw new ToolError("invalid_arguments", "The spec has no defaultRole, so give --role.");
    const account: Account = {
      login: fold(name),
      name,
      role: knownRole(policy, role),
      passwordHash: await hashOf(password),
      createdAt: now().toISOString(),
      claims: claims && withClaims({}, claims),
    };
    await store.writer.transaction().execute(async (db) => {
      const taken = await this.named(name, db);
      if (taken) throw new FieldError("name", `The account ${taken.name} already exists.`, "conflict");
      await first?.(db, account);
      await db.insertInto("tw_accounts").values(account).execute();
    });
    return account;
  }

  async named(name: string, db: Database = this.parts.store.reader): Promise<Account | undefined> {
    // What could be no account's name, such as text with NUL, is not for the database to judge.
    if (!NAME.test(name.normalize("NFC"))) return undefined;
    return db.selectFrom("tw_accounts").selectAll().where("login", "=", fold(name)).executeTakeFirst();
  }

  async find(name: string): Promise<Account> {
    const account = await this.named(name);
    if (account) return account;
    const add = this.parts.site.commandLine("account add NAME");
    throw new ToolError("not_found", `There is no account ${name}. Add it with: ${add}`);
  }

  list(): Promise<Account[]> {
    return this.parts.store.reader.selectFrom("tw_accounts").selectAll().orderBy("login").execute();
  }

  /** Whether it can still sign in as it did. A change that another replica has begun is waited for. */
  async hasSamePassword(account: Account): Promise<boolean> {
    await holdAccount(this.parts.store.writer, account);
    return (await this.named(account.name))?.passwordHash === account.passwordHash;
  }

  /** Also ends the account's sessions. Its tokens stay. */
  async setPassword(account: Account, password: string): Promise<Account> {
    const hash = await hashOf(password);
    return this.#change(account, async (current, db) => {
      await endSessions(db, current);
      return { passwordHash: marked(hash, isDisabled(current)) };
    });
  }

  /** Its tokens keep their roles, and those that allow more than the new one are refused. */
  setRole(server: ServerDefinition, account: Account, role: string): Promise<Account> {
    return this.#change(account, async (current, db) => {
      await suspendTokens(db, server, {
        name: current.name,
        role: knownRole(server.policy, role),
        isDisabled: isDisabled(current),
      });
      return { role };
    });
  }

  setClaims(account: Account, changes: ClaimChanges): Promise<Account> {
    return this.#change(account, async (current, db) => {
      const claims = withClaims(current, changes);
      await db.updateTable("tw_tokens").set({ claims }).where("account", "=", current.name).execute();
      return { claims };
    });
  }

  /** A disabled account keeps its data and its tokens, and can use neither. */
  setDisabled(server: ServerDefinition, account: Account, disabled: boolean): Promise<Account> {
    return this.#change(account, async (current, db) => {
      await suspendTokens(db, server, { ...current, isDisabled: disabled });
      if (disabled) await endSessions(db, current);
      return { passwordHash: marked(hashIn(current), disabled) };
    });
  }

  /** With its tokens, sessions and waiting calls, and in one transaction with `eraseData`. */
  remove(account: Account, eraseData: (db: Database) => Promise<void>): Promise<void> {
    return this.parts.store.writer.transaction().execute(async (db) => {
      await holdAccount(db, account);
      const { login, name } = await currentAccount(db, account);
      await eraseData(db);
      await endSessions(db, account);
      await db.deleteFrom("tw_tokens").where("account", "=", name).execute();
      await db.deleteFrom("tw_approvals").where("account", "=", name).execute();
      await db.deleteFrom("tw_accounts").where("login", "=", login).execute();
    });
  }

  /** Neither the refusal nor the time that it takes tells whether the account exists. */
  async checkSignIn(typed: string, password: string, address: string): Promise<Account> {
    const name = typed.trim();
    // A stranger's few guesses keep out only that stranger, and many strangers together are still stopped.
    const rates: [key: string, rate: Rate][] = [
      [`from ${address}`, failures(100)],
      [`from ${address} as ${fold(name)}`, failures(10)],
      [`as ${fold(name)}`, failures(100)],
    ];
    const keyOf = (key: string): string => `sign-in:${digestOf(key)}`;
    // Each try counts as failed until it has succeeded, so that guesses sent together cannot pass the limit.
    for (const [key, rate] of rates) await this.parts.limits.take("failed sign-ins", keyOf(key), rate);
    const account = await this.named(name);
    const given = spelt(password);
    const isRight = account ? await verify(hashIn(account), given) : await hash(given).then(() => false);
    if (!account || !isRight) throw new ToolError("unauthorized", "The name or the password is wrong.");
    for (const [key] of rates) await this.parts.limits.giveBack(keyOf(key));
    if (isDisabled(account)) throw new ToolError("unauthorized", "This account is disabled. Ask the server's owner.");
    return account;
  }

  #change(account: Account, change: (current: Account, db: Database) => Promise<Partial<Account>>): Promise<Account> {
    return this.parts.store.writer.transaction().execute(async (db) => {
      await holdAccount(db, account);
      const current = await currentAccount(db, account);
      const changed = await change(current, db);
      await db.updateTable("tw_accounts").set(changed).where("login", "=", current.login).execute();
      return { ...current, ...changed };
    });
  }
}

async function endSessions(db: Database, { name }: Account): Promise<void> {
  await db.deleteFrom("tw_sessions").where("account", "=", name).execute();
}

function hashOf(password: string): Promise<string> {
  checkNewPassword(password);
  return hash(spelt(password));
}
