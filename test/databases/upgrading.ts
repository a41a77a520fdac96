import { sql } from "kysely";
import type { Extension, Migration } from "../../runtime/definition/extension.js";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { siteOf } from "../../runtime/definition/site.js";
import { openHost } from "../../runtime/host/open-host.js";
import { type MigrateOptions, migrate } from "../../runtime/store/migrations/migrate.js";
import type { Store } from "../../runtime/store/store.js";
import { newFolder } from "../harness/folders.js";
import { KINDS, newDatabase } from "./new-database.js";

export const STORES = ["sqlite", ...KINDS] as const;
export type StoreKind = (typeof STORES)[number];

export const newSite = async (kind: StoreKind) => ({
  data: newFolder(),
  database: kind === "sqlite" ? undefined : await newDatabase(kind),
});
type Place = Awaited<ReturnType<typeof newSite>>;

export const extended = (server: ServerDefinition, extension: Extension): ServerDefinition => ({
  ...server,
  extension,
});

export const statements = (name: string, ...texts: string[]): Migration => ({
  name,
  async up(db) {
    for (const text of texts) await sql.raw(text).execute(db);
  },
});

export const rowsOf = async ({ reader }: Store, text: string) =>
  (await sql.raw<Record<string, unknown>>(text).execute(reader)).rows;

/** What `migrate` does. With `cutAfter`, it fails once that many statements have run. */
export async function migrateTo(
  server: ServerDefinition,
  place: Place,
  { cutAfter = Number.POSITIVE_INFINITY, ...options }: Omit<MigrateOptions, "site"> & { cutAfter?: number } = {},
) {
  const site = siteOf(server.catalogue, place);
  const plugin = {
    transformQuery: ({ node }: { node: never }) => node,
    transformResult: ({ result }: { result: never }) => (cutAfter-- > 0 ? result : Promise.reject(new Error("cut"))),
  };
  const host = await openHost(server, site, (store) =>
    migrate({ ...store, writer: store.writer.withPlugin(plugin) }, server, { site, ...options }),
  );
  await host.vault.close();
}
