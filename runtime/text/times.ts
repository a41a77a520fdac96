const TIME = String.raw`(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?\s*(?:Z|([+-])(\d\d):?(\d\d)?(?::(\d\d))?)?`;
const DATE_TIME = new RegExp(String.raw`^(\d{4}-\d\d-\d\d)(?:[T\s]${TIME})?$`, "i");
const IN_UTC = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d\.\d{3}Z$/;

/**
 * A time as a database or RFC 3339 spells it, in UTC and with every digit of its fraction. One without a zone is in
 * UTC already. It gives nothing for any other text.
 */
export function utcDateTime(text: string): string | undefined {
  if (IN_UTC.test(text)) return text;
  const [, date, hours = 0, minutes = 0, seconds = 0, fraction = "", sign, ...offset] = DATE_TIME.exec(text) ?? [];
  if (!date || !isDate(date)) return undefined;
  const inSeconds = (parts: readonly unknown[]): number =>
    parts.reduce<number>((sum, part) => sum * 60 + Number(part ?? 0), 0);
  const sinceMidnight = inSeconds([hours, minutes, Math.min(Number(seconds), 59)]);
  const time = new Date(Date.parse(date) + (sinceMidnight - (sign === "-" ? -1 : 1) * inSeconds(offset)) * 1000);
  return `${time.toISOString().slice(0, -4)}${fraction.slice(0, 9).replace(/0+$/, "").padEnd(3, "0")}Z`;
}

/** The same for a time of day, which has a fraction only if it needs one. */
export function utcTime(text: string): string | undefined {
  return utcDateTime(`2000-01-02T${text}`)?.slice(11).replace(".000Z", "Z");
}

export function isDate(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(Date.parse(text) || 0).toISOString().startsWith(text);
}

let last = { ms: Number.NaN, text: "" };

/** `toISOString`, which is slow for something that every call of one millisecond asks. */
export function isoTime(time: Date): string {
  if (time.getTime() !== last.ms) last = { ms: time.getTime(), text: time.toISOString() };
  return last.text;
}
