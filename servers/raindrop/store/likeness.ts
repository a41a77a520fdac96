/** How much of an entry's content is compared, in code points. */
export const OPENING_LENGTH: number = 256;
const OPENING = new RegExp(`^.{0,${OPENING_LENGTH}}`, "su");

/** What shows that two versions are of one entry. Each is empty if it is missing, or says nothing. */
export interface Traits {
  readonly title: string;
  readonly opening: string;
  readonly date: string;
}

export function traitsOf(title: string, content: string, date: string | null): Traits {
  return { title: wordsOf(title), opening: wordsOf(OPENING.exec(content)?.[0] ?? ""), date: date ?? "" };
}

/** Each is followed by a space, so that "Part 10" does not begin with "Part 1". */
function wordsOf(text: string): string {
  const words = text.toLowerCase().split(/<(?:br|img)\b[^<>]*>|[\s.,:;!?]/);
  return [...words.filter(Boolean), ""].join(" ");
}

/** The values that several of these have. A title that every post carries tells none of them apart. */
export function commonTo(all: Iterable<Traits>): Set<string> {
  const [seen, common] = [new Set<string>(), new Set<string>()];
  for (const { title, opening, date } of all) {
    for (const value of new Set([title, opening, date])) (seen.has(value) ? common : seen).add(value);
  }
  return common;
}

/**
 * How strongly a listed entry looks like an edit of a stored one, or nothing if it looks like another entry. In doubt it
 * is another, since taking it for an edit would overwrite the stored one and show the new one as read.
 */
export function likeness(
  listed: Traits,
  stored: Traits,
  common: ReadonlySet<string>,
  hasSameLink: boolean,
): number | undefined {
  const title = compare(listed.title, stored.title, common);
  const opening = compare(listed.opening, stored.opening, common);
  // Of the three, a date is the least often edited.
  const date =
    listed.date && stored.date && listed.date !== stored.date ? -3 : compare(listed.date, stored.date, common);
  const sum = title + opening + date;
  const wordsAgree = title > 0 || opening > 0;
  const isEdit = hasSameLink ? (wordsAgree || date > 0) && sum > -3 : wordsAgree && sum >= 0;
  return isEdit ? sum : undefined;
}

function compare(one: string, other: string, common: ReadonlySet<string>): number {
  if (!one || !other) return 0;
  const [shorter, longer] = one.length < other.length ? [one, other] : [other, one];
  if (!longer.startsWith(shorter)) return -2;
  if (common.has(shorter)) return 0;
  return shorter === longer ? 2 : 1;
}
