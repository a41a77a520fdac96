import { join } from "node:path";
import { sql } from "kysely";
import { CompiledQueries } from "../compiled-queries.js";
import { AT_ONCE } from "../gathering.js";
import { type CountUses, type RateWindows, sharedWindows, type Uses } from "../rate-windows.js";
import { connect, openFile, removeFile } from "./sqlite-connection.js";

// Workers count in a file of their own, which is never synced, and lasts as long as the server runs.

const ratesFile = (data: string): string => join(data, "rates.db");

export const removeRates = (data: string): void => removeFile(ratesFile(data));

export function openRates(data: string): { readonly rates: RateWindows; closeRates(): void } {
  const file = openFile(ratesFile(data), ["journal_mode = wal", "synchronous = off"]);
  file.exec("create table if not exists tw_rates (digest text primary key, used integer, ends integer) without rowid");
  file.pragma("busy_timeout = 0");
  const [db, queries] = [connect(() => file), new CompiledQueries()];
  const countUses: CountUses = (uses, now) =>
    queries.run(
      db,
      "count",
      [JSON.stringify(uses), now],
      ([
        uses,
        now,
      ]) => sql<Uses>`insert into tw_rates select value ->> 'digest', value ->> 'used', value ->> 'ends' from json_each(${uses}) where true
          on conflict do update set used = iif(ends <= ${now}, 0, used) + excluded.used, ends = iif(ends <= ${now}, excluded.ends, ends)
          returning *`,
    );
  return { rates: sharedWindows(db, countUses, AT_ONCE), closeRates: () => void file.close() };
}
