import { sql } from "kysely";
import { askedBy } from "../actions/sql.js";
import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import { within } from "../base/within.js";
import { newTrace } from "../core/trace.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import type { Access } from "../records/access.js";
import { dbOf } from "../records/access.js";
import { runQuery } from "../records/query.js";
import { CONNECT_MS } from "../sources/link-pool.js";
import { SourceFailure } from "../sources/session.js";
import type { Source } from "../sources/source.js";
import { STORE } from "../sources/sources.js";
import { Work } from "../store/work.js";
import type { Host } from "./host.js";

/**
 * Compares each `table:` record with its table, and has the database check each query. It refuses to go on if they
 * differ. A source that is away is only logged, since it may come back.
 */
export async function checkSources({ server, recordStore, vault, log }: Host): Promise<void> {
  const places = [...(vault.isOpen() ? [undefined] : []), ...Object.keys(server.sources ?? {})];
  const found = await Promise.all(
    places.map(async (source) => {
      const work = new Work(recordStore);
      const access = { recordStore, account: OWNER_ACCOUNT, work, trace: newTrace() };
      const tooLate = () => new SourceFailure("", "it did not answer", true);
      try {
        return await within(2 * CONNECT_MS, mistakesIn(access, source, log), tooLate);
      } catch (error) {
        if (!(error instanceof SourceFailure)) throw error;
        if (!error.isAway) return [`The source ${source}: ${error.detail}.`];
        log(
          "warn",
          `The source ${source ?? STORE} is away, so its tools are unavailable until it answers: ${error.detail}.`,
        );
        return [];
      } finally {
        await work.abandon();
      }
    }),
  );
  const mistakes = found.flat();
  if (mistakes.length > 0)
    throw new ToolError("invalid_arguments", [`${server.catalogue.name} cannot start.`, ...mistakes].join("\n"));
}

async function mistakesIn(access: Access, source: string | undefined, log: Log): Promise<string[]> {
  const { server, tables, sources } = access.recordStore;
  const records = server.records.filter(({ table }) => table && table.source === source);
  if (source !== undefined) await sql`select 1`.execute(access.work.db(source));
  if (records[0]) await dbOf(access, records[0]);
  const misfits = records.flatMap((record) =>
    tables.misfitsOf(record).map((misfit) => `The record ${record.name}: ${misfit}.`),
  );
  if (source !== undefined && misfits.length > 0) return misfits;
  // The store's tables are the extension's to make, which it may do later.
  for (const misfit of misfits) log("warn", misfit);

  const mistakes: string[] = [];
  for (const tool of server.tools) {
    const { query } = tool.handler;
    if (!query || query.source !== source) continue;
    await runQuery(access, askedBy(query, tool), {}, 0).catch((error) => {
      const { kind } = sources.get(source ?? STORE) as Source;
      if (error instanceof SourceFailure ? error.isAway : !kind.refusalOf(error)) throw error;
      mistakes.push(
        `${query.at}: the query of ${tool.name} is refused: ${error.detail ?? error.message}.${error.hint ? ` ${error.hint}` : ""}`,
      );
    });
  }
  return mistakes;
}
