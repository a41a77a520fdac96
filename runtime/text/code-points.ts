/** The index in `text` that lies `count` code points after `from`, or its end. */
export function advance(text: string, count: number, from = 0): number {
  let index = from;
  for (let left = count; left > 0 && index < text.length; left--) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return index;
}

export function firstCodePoints(text: string, count: number): string {
  return text.length <= count ? text : text.slice(0, advance(text, count));
}

/** At most `length` UTF-16 units, ending in an ellipsis when cut, and never half a character. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
