import { holds, testedFields } from "../schema/condition.js";
import { fieldsOf, isValues, MASK, own, pick, type Schema, type Values } from "../schema/schema.js";
import { childPath, eachValue } from "../schema/walk.js";
import { hasSecrets } from "./mask.js";
import { invalidArguments } from "./validate.js";

/**
 * Puts the stored value in the place of each mask in `written`, and refuses a write that would bring one into the
 * open. It decides by masks, labels and positions alone, so no outcome depends on what a secret is.
 */
export function keepSecrets(schema: Schema, stored: Values | undefined, written: Values): Values {
  if (!hasSecrets(schema)) return written;
  const mistakes: string[] = [];
  const kept = keepInObject(schema, () => stored, written, "", mistakes);
  if (mistakes.length > 0) throw invalidArguments(mistakes);
  return kept;
}

/** Gives the stored object that holds the earlier value of `field`. In a list, that depends on its condition. */
type Counterpart = (field: Schema) => Values | undefined;

function keepInObject(
  schema: Schema,
  counterpart: Counterpart,
  written: Values,
  path: string,
  mistakes: string[],
): Values {
  const result = { ...written };
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(written, name);
    if (value === undefined || !(field.secret || hasSecrets(field))) continue;
    const here = childPath(path, name);
    const holder = counterpart(field);
    const stored = own(holder, name);
    if (Array.isArray(value) && field.items?.properties) {
      result[name] = keepInList(field.items, Array.isArray(stored) ? stored : [], value, here, mistakes);
    } else if (isValues(value)) {
      result[name] = keepInObject(field, () => (isValues(stored) ? stored : undefined), value, here, mistakes);
    } else {
      const isUncovered = holder !== undefined && holds(field.secret, holder) && !holds(field.secret, written);
      result[name] = eachValue(value, (item, index) => {
        if (item !== MASK) return item;
        const earlier = index === undefined ? stored : (stored as unknown[] | undefined)?.[index];
        if (earlier === undefined) mistakes.push(`${childPath(here, index)}: ${nothingToKeep(field)}`);
        else if (isUncovered) mistakes.push(`${childPath(here, index)}: ${wouldUncover(field)}`);
        return earlier;
      });
    }
  }
  return result;
}

function keepInList(
  item: Schema,
  stored: readonly Values[],
  written: readonly Values[],
  path: string,
  mistakes: string[],
): Values[] {
  const visible = fieldsOf(item).flatMap(([name, field]) => (field.secret || hasSecrets(field) ? [] : [name]));
  const pairings = new Map<string | undefined, (Values | undefined)[]>();
  const pairedBy = (label: string | undefined): (Values | undefined)[] => {
    const paired =
      pairings.get(label) ?? (label ? pair(stored, written, [label]) : pairOrPlace(stored, written, visible));
    pairings.set(label, paired);
    return paired;
  };
  return written.map((values, index) =>
    keepInObject(item, (field) => pairedBy(conditionField(field))[index], values, childPath(path, index), mistakes),
  );
}

/** For each written item, the stored one with the same values in `names`: the second duplicate takes the second. */
function pair(stored: readonly Values[], written: readonly Values[], names: readonly string[]): (Values | undefined)[] {
  const keyOf = (values: Values): string => JSON.stringify(pick(values, names));
  const waiting = new Map<string, Values[]>();
  for (const values of stored.toReversed()) {
    const key = keyOf(values);
    const alike = waiting.get(key) ?? [];
    alike.push(values);
    waiting.set(key, alike);
  }
  return written.map((values) => waiting.get(keyOf(values))?.pop());
}

/** Without a condition, an item is known by what is visible of it, and one that was edited by its place. */
function pairOrPlace(
  stored: readonly Values[],
  written: readonly Values[],
  names: readonly string[],
): (Values | undefined)[] {
  const paired = pair(stored, written, names);
  const taken = new Set(paired);
  return paired.map((values, index) => values ?? (taken.has(stored[index]) ? undefined : stored[index]));
}

function conditionField({ secret }: Schema): string | undefined {
  return testedFields(secret)[0];
}

function nothingToKeep(field: Schema): string {
  const label = conditionField(field);
  return `${MASK} keeps a stored value, but there is none${label ? ` under this ${label}` : ""}. Send the real value`;
}

function wouldUncover(field: Schema): string {
  return `is a stored secret, which this ${conditionField(field)} would unmask. Send a new value along with it`;
}
