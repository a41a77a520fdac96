import { strict } from "chrono-node/en";
import { withEnglishMonth } from "./month-names.js";
import { splitZone, type Zone } from "./time-zones.js";

const MAX_DATE_LENGTH = 100;
const EITHER_DAY_OR_MONTH_FIRST = /(?<![\d/.-])(0?\d|1[0-2])([/.-])(0?\d|1[0-2])\2\d{2,4}/;

// chrono would move these zones to summer time by the machine's own calendar.
const timezones = { CET: 60, ET: -300, CT: -360, MT: -420, PT: -480 };

/** The instant in `Date#toISOString()` form. A time without a zone is taken as UTC, and 01/02/2024 is not guessed. */
export function parseDate(text: string | undefined): string | null {
  if (!text || text.length > MAX_DATE_LENGTH) return null;
  const { rest, zone } = splitZone(text);
  return readEnglish(withEnglishMonth(rest), zone);
}

/** Whether it takes a zone's name or another language to read this date. Stores of format 1 have it wrong or not at all. */
export function isForeignDate(text: string | undefined): boolean {
  if (!text || text.length > MAX_DATE_LENGTH) return false;
  return withEnglishMonth(splitZone(text).rest) !== text && parseDate(text) !== readEnglish(text);
}

function readEnglish(text: string, zone?: Zone): string | null {
  if (isAmbiguous(text)) return null;
  // chrono misreads microseconds, and takes `12:00 -05:00` for a range of times.
  const spelled = text.replace(/(:\d\d\.\d{3})\d+/, "$1").replace(/(\s-\d\d):(\d\d)$/, "$1$2");
  const date = strict.parse(spelled, { instant: new Date(0), timezone: 0 }, { timezones })[0]?.start;
  if (!date?.isCertain("year") || !date.isCertain("day")) return null;

  // `date.date()` goes through local time, which has an hour missing each spring.
  const part = (name: Parameters<typeof date.get>[0]): number => (date.isCertain(name) ? (date.get(name) ?? 0) : 0);
  const clock = Date.UTC(part("year"), part("month") - 1, part("day"), part("hour"), part("minute"), part("second"));
  const offset = zone && !date.isCertain("timezoneOffset") ? zone(clock) : part("timezoneOffset");
  const time = clock - offset * 60_000;
  // Publishing tools write the year 1, or the epoch, for a date that they lack.
  if (part("year") < 1000 || time === 0 || time >= Date.UTC(10_000, 0)) return null;
  return new Date(time + part("millisecond")).toISOString();
}

function isAmbiguous(text: string): boolean {
  const [, first, , second] = EITHER_DAY_OR_MONTH_FIRST.exec(text)?.map(Number) ?? [];
  return first !== second;
}
