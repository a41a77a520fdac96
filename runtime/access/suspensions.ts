import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import type { ServerDefinition } from "../definition/server.js";
import type { Keeper } from "../store/fit.js";
import type { Database, SystemTables } from "../store/tables.js";
import { rolesWithin } from "./roles.js";

// What an account's state means for a token is written on the token, in the transaction that changes the account. So a
// call reads one row, and a replica of the first release, which takes any `revokedAt` for a revocation, refuses it too.

const SUSPENSIONS = ["disabled", "beyondRole"] as const;

/** Why a token is refused for as long as its account stays as it is. */
export type Suspension = (typeof SUSPENSIONS)[number];

export function suspensionOf({ revokedAt }: Pick<SystemTables["tw_tokens"], "revokedAt">): Suspension | undefined {
  return SUSPENSIONS.find((suspension) => suspension === revokedAt);
}

export const isUnrevoked = (eb: ExpressionBuilder<SystemTables, "tw_tokens">): Expression<SqlBool> =>
  eb("revokedAt", "is", null).or("revokedAt", "in", SUSPENSIONS);

/** Suspends the tokens that the account does not cover now, and frees the others. A revoked one stays revoked. */
export async function suspendTokens(
  db: Database,
  server: ServerDefinition,
  account: { readonly name: string; readonly role: string; readonly isDisabled: boolean },
): Promise<void> {
  const covered = rolesWithin(server, account.role);
  const tokens = db.selectFrom("tw_tokens").selectAll().where("account", "=", account.name);
  for (const { id, role } of await tokens.where(isUnrevoked).execute()) {
    const revokedAt: Suspension | null = account.isDisabled ? "disabled" : covered.includes(role) ? null : "beyondRole";
    // A revocation waits for no transaction, and may have come since the read.
    const token = db.updateTable("tw_tokens").set({ revokedAt }).where("id", "=", id);
    await token.where(isUnrevoked).execute();
  }
}

/** A new spec may widen a token's role or narrow its account's, by a cell or by a rule. */
export async function resuspendTokens({ store, server }: Keeper): Promise<void> {
  const narrowed = await store.reader
    .selectFrom("tw_tokens as token")
    .innerJoin("tw_accounts as account", "account.name", "token.account")
    .select(["account.role", "token.role as given", "token.id", "token.revokedAt"])
    .whereRef("token.role", "!=", "account.role")
    .execute();
  for (const { role, given, id, revokedAt: was } of narrowed) {
    const revokedAt: Suspension | null = rolesWithin(server, role).includes(given) ? null : "beyondRole";
    if (was === revokedAt || (was !== null && was !== "beyondRole")) continue;
    const token = store.writer.updateTable("tw_tokens").set({ revokedAt }).where("id", "=", id);
    await token.where("revokedAt", was === null ? "is" : "=", was).execute();
  }
}
