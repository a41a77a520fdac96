import { ToolError } from "../base/tool-error.js";
import type { ServerDefinition } from "../definition/server.js";
import { contentsOf, isSame, type Stored } from "./migrations/contents.js";
import { hasSameSecrets } from "./migrations/table-secrets.js";
import type { Store } from "./store.js";
import type { Database } from "./tables.js";

/** A store, and the server that keeps its records there. */
export interface Keeper {
  readonly store: Store;
  readonly server: ServerDefinition;
}

/** For each server, the words of a store that were last found to fit it, so that a call parses nothing. */
const fitting = new WeakMap<ServerDefinition, { readonly contents: string; readonly secrets?: string }>();

/**
 * Throws `unavailable` unless the store's tables and secrets are this server's. Another process may migrate at any
 * time, so a write asks again in its `transaction`, where the answer holds until it commits.
 */
export async function assertFits({ store, server }: Keeper, transaction?: Database): Promise<void> {
  // A fingerprint would be shorter, but a release of format 1 migrates without renewing one.
  const ask = (db: Database) =>
    store.queries.run(db, "fit", ["contents", "tableSecrets"], (names) =>
      db.selectFrom("tw_meta").select("value").where("name", "in", names).orderBy("name"),
    );
  const rows = await (transaction ? ask(transaction) : store.shared.read("fit", () => ask(store.reader)));
  const [contents = "{}", secrets] = rows.map(({ value }) => value);
  const known = fitting.get(server);
  if (known?.contents === contents && known.secrets === secrets) return;
  const { version, ...stored }: Stored = JSON.parse(contents);
  // Format 1 noted no secrets of `table:` records either, and the next migration will.
  if (isSame(stored, contentsOf(server)) && (secrets === undefined || hasSameSecrets(JSON.parse(secrets), server))) {
    return void fitting.set(server, { contents, secrets });
  }
  throw new ToolError(
    "unavailable",
    "The store's tables or secrets are not those of this program's spec, so its records are out of reach. " +
      "Run the version that last migrated the store. If this one is newer, migrate with it first.",
  );
}
