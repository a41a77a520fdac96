import { testedFields } from "../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { firstCodePoints } from "../text/code-points.js";
import { MASK } from "../text/mask.js";
import { hasSecrets } from "./mask.js";

/** The index of the stored item that a written one stands for, `"unclear"` if it could be several, or none. */
export type Partner = number | "unclear" | undefined;

interface Item {
  readonly index: number;
  /** The values that say which item it is: those that are neither a secret nor a flag. */
  readonly parts: readonly (string | undefined)[];
  readonly name: string;
  /** All that it shows but its flags, which a caller may well leave out. */
  readonly look: string;
  readonly whole: string;
  readonly hasMask: boolean;
}

/** Twins are stored items that have one name, and a mask each. Only their order tells them apart. */
type Twins = Map<Item, Item>;

/** Finds the partner of each written item that has a mask. `shown` is the stored list, masked, so no secret has a say. */
export function pairItems(schema: Schema, shown: readonly Values[], written: readonly Values[]): Partner[] {
  const [stored, sent] = [itemsOf(schema, shown), itemsOf(schema, written)];
  const [storedByName, sentByName] = [byName(stored), byName(sent)];
  const partners: Partner[] = [];
  const twins: Twins = new Map();
  const edited: Item[] = [];

  for (const [name, namesakes] of sentByName) {
    const earlier = storedByName.get(name);
    const masked = namesakes.filter(({ hasMask }) => hasMask);
    if (masked.length === 0) continue;
    if (!earlier) {
      edited.push(...masked);
      continue;
    }
    const pairs = pairNamesakes(earlier, namesakes);
    for (const item of masked) partners[item.index] = pairs?.get(item)?.index ?? "unclear";
    if (pairs && pairs.size > 1) for (const [item, partner] of pairs) twins.set(item, partner);
  }
  if (!keepsOrder(stored, sent, twins)) for (const { index } of twins.keys()) partners[index] = "unclear";

  const left = stored.filter(({ name, hasMask }) => hasMask && !sentByName.has(name));
  for (const [item, partner] of pairEdited(stored, left, edited)) partners[item.index] = partner;
  return partners;
}

/** Items of one name go in order, if all their masks came back, or all the items did and some have new values. */
function pairNamesakes(stored: readonly Item[], sent: readonly Item[]): Twins | undefined {
  const zipped = (items: readonly Item[], partners: readonly Item[]): Twins | undefined =>
    items.length === partners.length ? new Map(items.map((item, at) => [item, partners[at] as Item])) : undefined;
  const masked = (items: readonly Item[]): Item[] => items.filter(({ hasMask }) => hasMask);
  const areInPlace = sent.length === 1 || sent.every((item, at) => !item.hasMask || stored[at]?.hasMask);
  return zipped(masked(sent), masked(stored)) ?? (areInPlace ? zipped(sent, stored) : undefined);
}

/**
 * The order of twins can be trusted while nothing has moved past one of them. An item has moved, or may have, when
 * it turns up where it was not while something is missing from where it was.
 */
function keepsOrder(stored: readonly Item[], sent: readonly Item[], twins: Twins): boolean {
  const order = sent.flatMap((item) => twins.get(item)?.index ?? []);
  if (order.some((index, at) => index < (order[at - 1] ?? 0))) return false;

  const [before, after] = [placesOf(stored, new Set(twins.values())), placesOf(sent, new Set(twins.keys()))];
  const known = new Set([...before.values()].map(({ look }) => look));
  const missing = [...before].filter(([place]) => !after.has(place));
  // With a twin's mask gone, that twin may have been dropped along with its neighbours, and another added.
  const isReplaced = [...twins].some(([item, partner]) => partner.hasMask && !item.hasMask);
  if (isReplaced && missing.some(([, { isTwin }]) => !isTwin)) return false;
  return missing.length === 0 || [...after].every(([place, { look }]) => before.has(place) || !known.has(look));
}

/** Each item by how it looks and how many twins come before it. */
function placesOf(items: readonly Item[], twins: ReadonlySet<Item>): Map<string, { look: string; isTwin: boolean }> {
  let passed = 0;
  return new Map(
    items.map((item) => {
      const isTwin = twins.has(item);
      const look = isTwin ? item.whole : item.look;
      return [`${isTwin ? passed++ : passed} ${isTwin} ${look}`, { look, isTwin }];
    }),
  );
}

/** An item with a new name is the one whose other values it has, or else the only one left, if in the same place. */
function pairEdited(stored: readonly Item[], left: readonly Item[], edited: readonly Item[]): Map<Item, Partner> {
  const holders = new Map<string, Item | undefined>();
  const keysOf = ({ parts }: Item): string[] => parts.flatMap((part, at) => (part ? `${at} ${part}` : []));
  for (const item of stored) for (const key of keysOf(item)) holders.set(key, holders.has(key) ? undefined : item);

  const free = new Set(left);
  const claims = new Map<Item, Item>();
  const partners = new Map<Item, Partner>();
  for (const item of edited) {
    const pointed = new Set(keysOf(item).flatMap((key) => holders.get(key) ?? []));
    const inPlace = left.length === 1 && left[0]?.index === item.index ? left : [];
    const [partner, another] = pointed.size > 0 ? pointed : inPlace;
    if (!partner || another || !free.has(partner)) continue;
    const rival = claims.get(partner);
    if (rival) partners.set(rival, "unclear");
    partners.set(item, rival ? "unclear" : partner.index);
    claims.set(partner, item);
  }
  return partners;
}

function byName(items: readonly Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(item.name) ?? [];
    group.push(item);
    groups.set(item.name, group);
  }
  return groups;
}

function itemsOf(schema: Schema, list: readonly Values[]): Item[] {
  return list.map((values, index) => {
    const parts = partsOf(schema, values);
    const [look, whole] = [outline(schema, values, false), outline(schema, values, true)];
    return { index, parts, name: JSON.stringify(parts), look, whole, hasMask: hasMask(schema, values) };
  });
}

function partsOf(schema: Schema, values: Values | undefined): (string | undefined)[] {
  const tested = fieldsOf(schema).flatMap(([, { secret }]) => testedFields(secret));
  return fieldsOf(schema).flatMap(([name, field]) => {
    const value = own(values, name);
    if (field.properties) return partsOf(field, isValues(value) ? value : undefined);
    if (field.secret || hasSecrets(field) || (field.type === "boolean" && !tested.includes(name))) return [];
    return value === undefined ? undefined : outline(field, value, true);
  });
}

/** A value as a read shows it, in a form that does not depend on the order of its fields. */
function outline(schema: Schema, value: unknown, withFlags: boolean, clip = schema.clip): string {
  if (Array.isArray(value)) return `[${value.map((item) => outline(schema.items ?? {}, item, withFlags, clip))}]`;
  if (isValues(value) && schema.properties) {
    const fields = fieldsOf(schema).filter(([, { type }]) => withFlags || type !== "boolean");
    return `{${fields.map(([name, field]) => outline(field, own(value, name), withFlags))}}`;
  }
  const isClipped = typeof value === "string" && clip !== undefined && value !== MASK;
  return JSON.stringify(isClipped ? firstCodePoints(value, clip) : (value ?? null));
}

function hasMask(schema: Schema, values: Values): boolean {
  return fieldsOf(schema).some(([name, field]) =>
    [own(values, name)]
      .flat()
      .some((value) => (isValues(value) ? hasMask(field.items ?? field, value) : field.secret && value === MASK)),
  );
}
