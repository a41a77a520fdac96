import { holds, onSiblings, testedFields } from "../schema/condition.js";
import { InvalidValues, type Mistake, mistakeAt } from "../schema/mistakes.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { childPath, eachValue } from "../schema/walk.js";
import { MASK } from "../text/mask.js";
import { hasSecrets, mask } from "./mask.js";
import { type Partner, pairItems } from "./pair-items.js";

/** What a written object stands for. */
type Earlier = Values | "unclear" | undefined;

interface Spot {
  readonly path: string;
  /** An item of a list is another item under another label. */
  readonly isItem?: boolean;
  readonly mistakes: Mistake[];
}

/** A list of plain secrets is paired as one of items that have nothing else. */
const BARE_ITEM: Schema = { properties: { value: { secret: true } } };

const UNCLEAR =
  `${MASK} could stand for more than one stored value, or for one that another ${MASK} keeps. ` +
  "Send the real value, or send the list as it was read, with no item that looks like this one removed or repeated " +
  "and nothing moved past one";

/**
 * Puts the stored value in the place of each mask in `written`, and refuses a write that would bring one into the
 * open or leaves in doubt which one is meant. It decides by what a read shows, so no outcome depends on a secret.
 */
export function keepSecrets(schema: Schema, stored: Values | undefined, written: Values): Values {
  if (!hasSecrets(schema)) return written;
  const mistakes: Mistake[] = [];
  const kept = keepInObject(schema, stored, written, { path: "", mistakes });
  if (mistakes.length > 0) throw new InvalidValues(mistakes);
  return kept;
}

function keepInObject(schema: Schema, earlier: Earlier, written: Values, place: Spot): Values {
  const result = { ...written };
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(written, name);
    if (value === undefined || !(field.secret || hasSecrets(field))) continue;
    const here = { path: childPath(place.path, name), mistakes: place.mistakes };
    const stored = earlier === "unclear" ? earlier : own(earlier, name);
    if (field.secret) result[name] = keepInField(name, field, earlier, written, { ...here, isItem: place.isItem });
    else if (Array.isArray(value)) result[name] = keepInList(field.items ?? {}, stored, value, here);
    else if (isValues(value)) result[name] = keepInObject(field, stored as Earlier, value, here);
  }
  return result;
}

function keepInList(item: Schema, stored: unknown, written: readonly Values[], { path, mistakes }: Spot): Values[] {
  const list: readonly Values[] = Array.isArray(stored) ? stored : [];
  const shown = list.map((values) => mask(item, values));
  const partners = stored === "unclear" ? written.map((): Partner => stored) : pairItems(item, shown, written);
  return written.map((values, index) => {
    const partner = partners[index];
    const earlier = typeof partner === "number" ? list[partner] : partner;
    return keepInObject(item, earlier, values, { path: childPath(path, index), isItem: true, mistakes });
  });
}

function keepInField(name: string, field: Schema, earlier: Earlier, written: Values, place: Spot): unknown {
  const value = own(written, name);
  const sent = [value].flat();
  if (!sent.includes(MASK)) return value;

  const siblings = onSiblings(field.secret, name);
  const labels = testedFields(siblings);
  const isRelabelled = (values: Values): boolean => labels.some((label) => own(values, label) !== own(written, label));
  const holder = earlier === "unclear" || (earlier && place.isItem && isRelabelled(earlier)) ? undefined : earlier;
  const stored = [own(holder, name) ?? []].flat();
  const [masks, items] = [stored.map(() => ({ value: MASK })), sent.map((each) => ({ value: each }))];
  const partners = Array.isArray(value) ? pairItems(BARE_ITEM, masks, items) : [0];
  // Asking whether the value's own shape would still hide it would tell the caller something of the value.
  const isUncovered =
    holder !== undefined &&
    holds(field.secret, holder) &&
    !holds(siblings, written) &&
    (holds(siblings, holder) || sent.filter((each) => each === MASK).length < stored.length);

  return eachValue(value, (item, index) => {
    if (item !== MASK) return item;
    const partner = earlier === "unclear" ? earlier : partners[index ?? 0];
    const kept = typeof partner === "number" ? stored[partner] : undefined;
    const refuse = (rule: string, why: string): unknown =>
      place.mistakes.push(mistakeAt(childPath(place.path, index), rule, why));
    if (partner === "unclear") refuse("mask", UNCLEAR);
    else if (kept === undefined) refuse("mask", nothingToKeep(labels, place));
    else if (isUncovered) refuse("unmasks", wouldUncover(labels));
    return kept;
  });
}

function nothingToKeep(labels: readonly string[], { isItem }: Spot): string {
  const under = labels.length > 0 ? ` under this ${labels.join(" and ")}` : "";
  const orElse = isItem && labels.length === 0 ? ", or edit one item at a time and leave it in its place" : "";
  return `${MASK} keeps a stored value, but there is none${under}. Send the real value${orElse}`;
}

function wouldUncover(labels: readonly string[]): string {
  const cause = labels.join(" or ") || "change";
  return `is a stored secret, which this ${cause} would unmask. Send a new value along with it`;
}
