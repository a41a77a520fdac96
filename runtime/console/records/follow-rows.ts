import { hasSecrets } from "../../guards/mask.js";
import { fieldsOf, type Schema } from "../../schema/schema.js";
import { part } from "./prints.js";

/** What two rows must share to be taken for one. A row that has none is passed over. */
type Key = (print: unknown) => string | undefined;

/**
 * Where each row of a list has gone since a form was opened: its index now, by its index then. Rows have no ids, so
 * they are known by their prints, and one that cannot be told for sure counts as removed, with another added.
 */
export function followRows(
  item: Schema,
  then: readonly unknown[],
  now: readonly unknown[],
  maskPrint: string,
): Map<number, number> {
  const moves = new Map<number, number>();
  const taken = new Set<number>();
  const pair = (keyThen: (at: number) => unknown, keyNow: (at: number) => unknown, fits: Fits): void => {
    const after = grouped(now, (at) => (taken.has(at) ? undefined : keyNow(at)));
    for (const [key, earlier] of grouped(then, (at) => (moves.has(at) ? undefined : keyThen(at)))) {
      const later = after.get(key) ?? [];
      if (!fits(earlier.length, later.length)) continue;
      for (const [nth, at] of later.slice(0, earlier.length).entries()) {
        moves.set(earlier[nth] as number, at);
        taken.add(at);
      }
    }
  };
  const pairBy = (key: Key, fits: Fits): void =>
    pair(
      (at) => key(then[at]),
      (at) => key(now[at]),
      fits,
    );

  // Rows that look alike may hold different secrets behind their masks.
  const isMasked = (item.secret || hasSecrets(item)) && JSON.stringify(then).includes(maskPrint);
  pairBy((print) => JSON.stringify(print), isMasked ? AS_MANY : () => true);

  const telling = fieldsOf(item).filter(([, { type }]) => type !== "boolean");
  const naming = telling.filter(([, field]) => !field.secret && !hasSecrets(field));
  for (const fields of [naming, ...telling.map((field) => [field])]) {
    pairBy((print) => {
      const parts = fields.map(([name]) => part(print, name));
      return parts.some((each) => each && each !== maskPrint) ? JSON.stringify(parts) : undefined;
    }, ONE_EACH);
  }

  // A single value that was rewritten is known by its place. For an object, that could give a secret another's label.
  if (!item.properties) {
    const gapsThen = gapsOf(then, (at) => moves.get(at));
    const gapsNow = gapsOf(now, (at) => (taken.has(at) ? at : undefined));
    pair(
      (at) => gapsThen[at],
      (at) => gapsNow[at],
      AS_MANY,
    );
  }
  return moves;
}

type Fits = (then: number, now: number) => boolean;
const AS_MANY: Fits = (then, now) => then === now;
const ONE_EACH: Fits = (then, now) => then === 1 && now === 1;

function grouped(rows: readonly unknown[], keyAt: (at: number) => unknown): Map<unknown, number[]> {
  const groups = new Map<unknown, number[]>();
  for (const at of rows.keys()) {
    const key = keyAt(at);
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    group.push(at);
    groups.set(key, group);
  }
  return groups;
}

/** For each row, the last one up to it that has been followed. */
function gapsOf(rows: readonly unknown[], followed: (at: number) => number | undefined): number[] {
  let last = -1;
  return rows.map((_, at) => {
    last = followed(at) ?? last;
    return last;
  });
}
