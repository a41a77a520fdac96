import { hash } from "@node-rs/argon2";
import type { Host } from "../host/host.js";
import type { SystemTables } from "../store/tables.js";
import { fold } from "../text/fold.js";
import { ToolError } from "../tool-error.js";
import { knownRole } from "./roles.js";

export type Account = SystemTables["tw_accounts"];

/** No name starts with `@`, which keeps the pipe owner's account out of reach of HTTP. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._@+-]{0,63}$/u;
const LONGEST_PASSWORD = 1024;

export async function addAccount(host: Host, typed: string, password: string, chosenRole?: string): Promise<Account> {
  const { policy } = host.server;
  const name = typed.normalize("NFC");
  if (!NAME.test(name)) {
    throw new ToolError(
      "invalid_arguments",
      "An account's name has up to 64 letters, digits and . _ @ + -, and starts with a letter or a digit.",
    );
  }
  if (password === "" || password.length > LONGEST_PASSWORD) {
    throw new ToolError("invalid_arguments", `A password has from 1 to ${LONGEST_PASSWORD} characters.`);
  }
  const role = chosenRole ?? policy.defaultRole;
  if (role === undefined) throw new ToolError("invalid_arguments", "The spec has no defaultRole, so give --role.");

  const account: Account = {
    login: fold(name),
    name,
    role: knownRole(policy, role),
    passwordHash: await hash(password.normalize("NFKC")),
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

export async function findAccount(host: Host, name: string): Promise<Account> {
  const account = await host.store.reader
    .selectFrom("tw_accounts")
    .selectAll()
    .where("login", "=", fold(name))
    .executeTakeFirst();
  if (account) return account;
  throw new ToolError("not_found", `There is no account ${name}. Add it with: ${host.commandLine("account add NAME")}`);
}
