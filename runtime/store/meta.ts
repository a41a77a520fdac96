import type { Database } from "./tables.js";

export async function readMeta(db: Database, name: string): Promise<string | undefined> {
  return (await db.selectFrom("tw_meta").select("value").where("name", "=", name).executeTakeFirst())?.value;
}

export async function writeMeta(transaction: Database, name: string, value: string): Promise<void> {
  await transaction.deleteFrom("tw_meta").where("name", "=", name).execute();
  await transaction.insertInto("tw_meta").values({ name, value }).execute();
}
