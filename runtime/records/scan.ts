import { setImmediate } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import type { Values } from "../schema/schema.js";
import { keyColumn, tableOf } from "../store/layout.js";
import { isHeavy, isPastShare } from "../store/light-rows.js";
import { textTable } from "../store/search-index.js";
import type { Dialect } from "../store/store.js";
import type { Rows } from "../store/tables.js";
import { searchForm } from "../text/search-form.js";
import type { Access } from "./access.js";
import { engineOf } from "./access.js";
import { inOrder, placingColumns, positionOf, running, type Slice, withIds, withLightFields } from "./in-order.js";
import { rowOf, whole } from "./row.js";

const FEWEST_AT_ONCE = 64;
const MOST_AT_ONCE = 4096;
const TURN_MS = 3;

export const NO_MATCH = 0;
const [MATCH, UNTRIED] = [1, 2];

/**
 * Whether a row's indexed text holds every needle. In a query of `count` rows, a heavy text is left untried. It is a
 * value and not an `exists`, which a planner may answer by reading every account's texts.
 */
export function matchOf(
  dialect: Dialect,
  record: RecordDefinition,
  needles: readonly string[],
  count?: number,
): RawBuilder<number> {
  const text = sql`texts.text`;
  const untried = count ? sql`when ${isPastShare(dialect, text, count)} then ${sql.lit(UNTRIED)}` : sql``;
  const holdsAll = sql.join(
    needles.map((needle) => dialect.holds(text, needle)),
    sql` and `,
  );
  return sql`(
    select case ${untried} when ${holdsAll} then ${sql.lit(MATCH)} else ${sql.lit(NO_MATCH)} end
    from ${sql.id(textTable(record.name))} texts
    where texts.id = ${dialect.asKey(sql.id(tableOf(record), keyColumn(record)))}
  )`;
}

/** The keys of the first `candidates` whose indexed text holds the needles. They are among `rows`. */
export function scanTexts(
  access: Access,
  candidates: Rows,
  rows: Rows,
  wanted: Slice,
  needles: readonly string[],
): Promise<unknown[]> {
  const { record, order } = wanted;
  const match = (count?: number) => matchOf(access.recordStore.store.dialect, record, needles, count).as("_match");
  return scan(access, wanted, {
    slice: (count) => candidates.select([...placingColumns(record, order), match(count)]),
    alone: () => rows.select(match()),
    isHeavy: ({ _match }) => _match === UNTRIED,
    passes: ({ _match }) => _match === MATCH,
  });
}

/** The keys of the first `rows` whose fields hold the needles, for a record without an index. */
export function scanFields(access: Access, rows: Rows, wanted: Slice, needles: readonly string[]): Promise<unknown[]> {
  const [{ record }, { recordStore }] = [wanted, access];
  return scan(access, wanted, {
    slice: (count) => withLightFields(engineOf(recordStore, record).dialect, rows, { ...wanted, count }),
    alone: () => whole(rows, record),
    isHeavy,
    passes(columns) {
      const texts = recordStore.guards
        .searchTexts(record.fields, rowOf(recordStore, record, columns).fields)
        .map(searchForm);
      return needles.every((needle) => texts.some((text) => text.includes(needle)));
    },
  });
}

interface Scan {
  slice(count: number): Rows;
  /** For a row that was too heavy for its slice. */
  alone(): Rows;
  isHeavy(columns: Values): boolean;
  passes(columns: Values): boolean;
}

/** Reads on in order until `count` rows have passed. Other callers get their turn every few milliseconds. */
async function scan({ work }: Access, wanted: Slice, how: Scan): Promise<unknown[]> {
  const [{ record, order, after, count }, passed] = [wanted, [] as unknown[]];
  let turnEnds = performance.now() + TURN_MS;
  for (let from = after, size = FEWEST_AT_ONCE; ; ) {
    const slice = await inOrder(running(how.slice(size)), { ...wanted, after: from, count: size });
    for (const light of slice) {
      if (performance.now() > turnEnds) {
        await setImmediate();
        work.assertOpen();
        turnEnds = performance.now() + TURN_MS;
      }
      const [, id] = positionOf(record, order, light);
      const columns = how.isHeavy(light) ? await withIds(how.alone(), record, [id]).executeTakeFirst() : light;
      if (columns && how.passes(columns) && passed.push(id) === count) return passed;
    }
    const last = slice[size - 1];
    if (!last) return passed;
    from = positionOf(record, order, last);
    // A smaller slice leaves more room for each row, and a heavy row costs a query of its own.
    const isCrowded = slice.filter(how.isHeavy).length > size / 16;
    size = isCrowded ? Math.max(size / 2, FEWEST_AT_ONCE) : Math.min(size * 2, MOST_AT_ONCE);
  }
}
