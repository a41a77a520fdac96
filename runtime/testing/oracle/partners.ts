import { isDeepStrictEqual as isSame } from "node:util";
import { conditionsOf } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { uses } from "../../schema/walk.js";
import { MASK } from "../../text/mask.js";

/**
 * For each item that is sent, the index of the stored item that its masks stand for beyond doubt, if there is one.
 * `read` is the stored list as a caller sees it. The rule is stated here item by item.
 */
export function partnersOf(schema: Schema, read: Values[], sent: Values[]): (number | undefined)[] {
  const name = onceEach((item) => nameOf(schema, item));
  const named = (list: Values[], like: Values): Values[] => list.filter((item) => isSame(name(item), name(like)));
  const isMasked = onceEach((item) => holdsMask(schema, item));

  /** The items of this name, sent and read, that go together one by one. */
  const row = onceEach((item): [Values[], Values[]] | undefined => {
    const [now, was] = [named(sent, item), named(read, item)];
    if (!now.some(isMasked)) return undefined;
    if (now.filter(isMasked).length === was.filter(isMasked).length)
      return [now.filter(isMasked), was.filter(isMasked)];
    const isNewMask = now.some((each, at) => isMasked(each) && !isMasked(was[at] ?? {}));
    return now.length === was.length && (now.length === 1 || !isNewMask) ? [now, was] : undefined;
  });
  const partnerInRow = (item: Values): Values | undefined => {
    const [now = [], was = []] = row(item) ?? [];
    return was[now.indexOf(item)];
  };

  const isUndisturbed = (): boolean => {
    const twins = sent.filter((item) => (row(item)?.[0].length ?? 0) > 1 && partnerInRow(item));
    const storedTwins = read.filter((item) => twins.some((twin) => partnerInRow(twin) === item));
    if (twins.some((twin, at) => partnerInRow(twin) !== storedTwins[at])) return false;
    const placed = (list: Values[], fixed: Values[]) =>
      list.map((item, at) => ({
        isTwin: fixed.includes(item),
        after: list.slice(0, at).filter((other) => fixed.includes(other)).length,
        look: lookOf(schema, item, fixed.includes(item)),
      }));
    const [was, now] = [placed(read, storedTwins), placed(sent, twins)];
    const gone = was.filter((place) => !now.some((other) => isSame(place, other)));
    const come = now.filter((place) => !was.some((other) => isSame(place, other)));
    const isReplacing = twins.some((twin, at) => !isMasked(twin) && isMasked(storedTwins[at] ?? {}));
    if (isReplacing && gone.some(({ isTwin }) => !isTwin)) return false;
    return gone.length === 0 || !come.some(({ look }) => was.some((place) => isSame(place.look, look)));
  };

  const renamedFrom = onceEach((item): Values | undefined => {
    if (!isMasked(item) || named(read, item).length > 0) return undefined;
    const left = read.filter((each) => isMasked(each) && named(sent, each).length === 0);
    const hinted = new Set(
      name(item).flatMap((part, at) => {
        const sharing = read.filter((each) => part !== undefined && isSame(name(each)[at], part));
        return sharing.length === 1 ? sharing : [];
      }),
    );
    if (hinted.size > 0) return hinted.size === 1 ? left.find((each) => hinted.has(each)) : undefined;
    return left.length === 1 && left[0] === read[sent.indexOf(item)] ? left[0] : undefined;
  });

  const areTwinsClear = isUndisturbed();
  return sent.map((item) => {
    const renamed = renamedFrom(item);
    if (renamed)
      return sent.filter((each) => renamedFrom(each) === renamed).length > 1 ? undefined : read.indexOf(renamed);
    const partner = partnerInRow(item);
    return partner && (row(item)?.[0].length === 1 || areTwinsClear) ? read.indexOf(partner) : undefined;
  });
}

/** The rule asks about each item once for every other, and again for each of those. */
function onceEach<T>(ask: (item: Values) => T): (item: Values) => T {
  const answers = new Map<Values, T>();
  return (item) => {
    if (!answers.has(item)) answers.set(item, ask(item));
    return answers.get(item) as T;
  };
}

export function holdsMask(schema: Schema, values: Values): boolean {
  return fieldsOf(schema).some(([name, field]) => {
    const all = [own(values, name)].flat();
    if (field.secret) return all.includes(MASK);
    return all.some((value) => isValues(value) && holdsMask(field.items ?? field, value));
  });
}

/** What tells an item from others: each value that is no secret, and no flag unless a condition tests it. */
function nameOf(schema: Schema, item: Values): unknown[] {
  const tests = fieldsOf(schema).flatMap(([, { secret }]) => conditionsOf(secret));
  return fieldsOf(schema).flatMap(([name, field]) => {
    if (field.properties) return nameOf(field, (own(item, name) ?? {}) as Values);
    const isFlag = field.type === "boolean" && !tests.some((test) => test.field === name);
    return field.secret || uses(field, "secret") || isFlag ? [] : [lookOf(field, own(item, name), true)];
  });
}

function lookOf(schema: Schema, value: unknown, withFlags: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => lookOf({ ...schema.items, clip: schema.clip }, item, withFlags));
  if (typeof value === "string" && value !== MASK) return [...value].slice(0, schema.clip).join("");
  if (!isValues(value) || !schema.properties) return value;
  return fieldsOf(schema).map(([name, field]) =>
    withFlags || field.type !== "boolean" ? lookOf(field, own(value, name), withFlags) : undefined,
  );
}
