import { hash, verify } from "@node-rs/argon2";
import type { Rate } from "../definition/policy.js";
import { RateLimited } from "../guards/rate-limit.js";
import type { Host } from "../host/host.js";
import type { SystemTables } from "../store/tables.js";
import { fold } from "../text/fold.js";
import { ToolError } from "../tool-error.js";
import { checkNewPassword, spelt } from "../vault/password.js";
import { knownRole } from "./roles.js";
import { digestOf } from "./secret-token.js";

export type Account = SystemTables["tw_accounts"];

/** No name starts with `@`, which keeps the pipe owner's account out of reach of HTTP. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;
const failures = (calls: number): Rate => ({ calls, perMs: 15 * 60_000 });

export async function addAccount(host: Host, typed: string, password: string, chosenRole?: string): Promise<Account> {
  const { policy } = host.server;
  const name = typed.normalize("NFC");
  if (!NAME.test(name)) {
    throw new ToolError(
      "invalid_arguments",
      "An account's name has up to 64 letters, digits and . _ @ + -, and starts with a letter or a digit.",
    );
  }
  const role = chosenRole ?? policy.defaultRole;
  if (role === undefined) throw new ToolError("invalid_arguments", "The spec has no defaultRole, so give --role.");

  const account: Account = {
    login: fold(name),
    name,
    role: knownRole(policy, role),
    passwordHash: await hashOf(password),
    createdAt: host.now().toISOString(),
  };
  await host.store.writer.transaction().execute(async (db) => {
    const taken = await db
      .selectFrom("tw_accounts")
      .select("name")
      .where("login", "=", account.login)
      .executeTakeFirst();
    if (taken) throw new ToolError("conflict", `The account ${taken.name} already exists.`);
    await db.insertInto("tw_accounts").values(account).execute();
  });
  return account;
}

function hashOf(password: string): Promise<string> {
  checkNewPassword(password);
  return hash(spelt(password));
}

export async function accountNamed({ store }: Host, name: string): Promise<Account | undefined> {
  // What could be no account's name, such as text with NUL, is not for the database to judge.
  if (!NAME.test(name.normalize("NFC"))) return undefined;
  return store.reader.selectFrom("tw_accounts").selectAll().where("login", "=", fold(name)).executeTakeFirst();
}

export async function findAccount(host: Host, name: string): Promise<Account> {
  const account = await accountNamed(host, name);
  if (account) return account;
  throw new ToolError("not_found", `There is no account ${name}. Add it with: ${host.commandLine("account add NAME")}`);
}

export function listAccounts({ store }: Host): Promise<Account[]> {
  return store.reader.selectFrom("tw_accounts").selectAll().orderBy("login").execute();
}

/** Also ends the account's sessions. Its tokens stay. */
export async function setAccountPassword({ store }: Host, account: Account, password: string): Promise<Account> {
  const passwordHash = await hashOf(password);
  await store.writer.transaction().execute(async (db) => {
    await db.updateTable("tw_accounts").set({ passwordHash }).where("login", "=", account.login).execute();
    await db.deleteFrom("tw_sessions").where("account", "=", account.name).execute();
  });
  return { ...account, passwordHash };
}

/** Neither the refusal nor the time that it takes tells whether the account exists. */
export async function checkSignIn(host: Host, typed: string, password: string, address: string): Promise<Account> {
  const name = typed.trim();
  // A stranger's few guesses keep out only that stranger, and many strangers together are still stopped.
  const limits: [key: string, rate: Rate][] = [
    [`from ${address}`, failures(100)],
    [`from ${address} as ${fold(name)}`, failures(10)],
    [`as ${fold(name)}`, failures(100)],
  ];
  const keyOf = (key: string): string => `sign-in:${digestOf(key)}`;
  // Each try counts as failed until it has succeeded, so that guesses sent together cannot pass the limit.
  for (const [key, rate] of limits) {
    const waitMs = await host.rates.take(keyOf(key), rate, host.now().getTime());
    if (waitMs !== undefined) throw new RateLimited("failed sign-ins", waitMs);
  }
  const account = await accountNamed(host, name);
  const given = spelt(password);
  const isRight = account ? await verify(account.passwordHash, given) : await hash(given).then(() => false);
  if (!account || !isRight) throw new ToolError("unauthorized", "The name or the password is wrong.");
  for (const [key] of limits) await host.rates.giveBack(keyOf(key));
  return account;
}
