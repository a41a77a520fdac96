import type { ServerDefinition } from "../definition/server.js";
import { GUARDS } from "../guards/guards.js";
import { standardErrorLog } from "../log.js";
import { openSqlite, sqlite } from "../store/dialects/sqlite.js";
import { readMeta } from "../store/meta.js";
import { memoryWindows } from "../store/rate-windows.js";
import type { Store } from "../store/store.js";
import { ToolError } from "../tool-error.js";
import type { Host, Site, Surroundings } from "./host.js";

/** Opens the store, and lets `prepare` migrate it before anything reads from it. */
export async function openHost(
  server: ServerDefinition,
  site: Site,
  prepare: (store: Store) => Promise<void>,
  replaced: Partial<Surroundings> = {},
): Promise<Host> {
  let store: Store | undefined;
  try {
    store = openSqlite(site.data);
    await prepare(store);
    const cursorKey = await readMeta(store.reader, "cursorKey");
    if (cursorKey === undefined) throw new Error("The store has no key for cursors.");
    return {
      ...site,
      guards: GUARDS,
      log: standardErrorLog(),
      approvalWaitMs: 45_000,
      now: () => new Date(),
      ...replaced,
      server,
      tools: new Map(server.tools.map((tool) => [tool.name, tool])),
      records: new Map(server.records.map((record) => [record.name, record])),
      store,
      rates: memoryWindows(),
      cursorKey,
    };
  } catch (error) {
    await store?.close();
    const cause = sqlite.explain(error);
    throw cause ? new ToolError("unavailable", `${cause} (${site.data})`) : error;
  }
}
