/** Languages whose feeds count years and months as English ones do. */
const LOCALES =
  "af bg ca cs da de de-AT el es et eu fi fr gl he hi hr hu id is it lt lv ms nb nl pl pt ro ru sk sl sr sr-Latn sv tr uk ar";

const ENGLISH = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const IS_ENGLISH =
  /^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)$/i;
/** Other languages share some of those names, and then show in what stands around them. */
const FOREIGN_WORDING = /\d(\.|er|º) \p{L}|\dh\d| (de|um|om|à|às|a las|alle|ore|kl\.?) | Uhr/u;

const DAY = String.raw`(?<day>\d{1,2})(?:\.|er|º)?`;
const MONTH = String.raw`(?<month>[\p{L}\p{M}]{2,}|\d{1,2}(?=\s?[月월]))(?:\s?[月월]|\.)?`;
const ORDERS = [
  String.raw`(?<![\d:])${DAY}[\s-]*(?:de |d['’])?${MONTH},?[\s-]+(?:del? )?(?<year>\d{4}|\d\d)(?![\d:])`,
  String.raw`(?<year>\d{4})[.年년]\s?${MONTH}\s?${DAY}(?![\d:])`,
  String.raw`${MONTH} ${DAY},? (?<year>\d{4})`,
].map((order) => new RegExp(order, "u"));

const TIME = /(?<hour>\d{1,2})[:.h](?<minute>\d\d)(?:[:.](?<second>\d\d))?(?: Uhr)?(?<zone>.*)/;
const HALVES_OF_DAY = { AM: /上午|午前|오전/, PM: /下午|午後|오후/ };

interface Language {
  /** Each month's spellings. */
  readonly months: string[][];
  readonly weekdays: string[];
}

let languages: Language[] | undefined;

/** Rewrites a date whose month is named in another language. Any other text stays as it is. */
export function withEnglishMonth(text: string): string {
  for (const order of ORDERS) {
    const match = order.exec(text);
    if (!match) continue;
    const { day, month = "", year } = match.groups ?? {};
    if (IS_ENGLISH.test(month) && !FOREIGN_WORDING.test(text)) return text;
    const number = Number(month) || monthNumber(fold(month), text.replace(month, ""));
    if (number) return `${day} ${ENGLISH[number - 1]} ${year} ${timeIn(text.replace(match[0], ""))}`;
  }
  return text;
}

/** Without the words that lead up to it, such as "um" or "a las". */
function timeIn(text: string): string {
  const { hour, minute, second = "00", zone } = TIME.exec(text)?.groups ?? {};
  const half = Object.entries(HALVES_OF_DAY).find(([, words]) => words.test(text))?.[0];
  return hour ? `${hour}:${minute}:${second}${half ? ` ${half}` : ""}${zone}` : "";
}

/** "Listopad" is November in Polish and October in Croatian. If the weekday does not tell which, it is not guessed. */
function monthNumber(word: string, rest: string): number | undefined {
  languages ??= LOCALES.split(" ").map(languageOf);
  const readings = (isSpelling: (name: string) => boolean) =>
    (languages ?? []).flatMap(({ months, weekdays }) =>
      months.flatMap((names, at) => (names.some(isSpelling) ? { number: at + 1, weekdays } : [])),
    );
  const exact = readings((name) => name === word);
  const all = exact.length > 0 || word.length < 3 ? exact : readings((name) => name.startsWith(word));
  const words = rest.split(/[\s,]+/).map(fold);
  const likely = all.filter(({ weekdays }) => weekdays.some((name) => words.includes(name)));
  const numbers = new Set((likely.length > 0 ? likely : all).map(({ number }) => number));
  return numbers.size === 1 ? [...numbers][0] : undefined;
}

function languageOf(locale: string): Language {
  const names = (part: "month" | "weekday", dates: number[], beside: Intl.DateTimeFormatOptions[]): string[][] => {
    const formats = ["long", "short"].flatMap((length) =>
      beside.map((more) => new Intl.DateTimeFormat(locale, { [part]: length, ...more, timeZone: "UTC" })),
    );
    const name = (parts: Intl.DateTimeFormatPart[]) => fold(parts.find(({ type }) => type === part)?.value ?? "");
    return dates.map((date) => formats.map((format) => name(format.formatToParts(date))));
  };
  const firsts = ENGLISH.map((_, month) => Date.UTC(2024, month));
  const week = Array.from({ length: 7 }, (_, day) => Date.UTC(2024, 0, day + 1));
  // Many languages spell a month differently beside a day.
  const months = names("month", firsts, [{}, { day: "numeric" }]);
  // Windows has its own abbreviation.
  if (locale === "de") months[2]?.push("mrz");
  return { months, weekdays: names("weekday", week, [{}]).flat() };
}

function fold(name: string): string {
  return name
    .toLowerCase()
    .normalize("NFD")
    .replace(/^(de |d’)|\.|[\u0300-\u036F]/g, "");
}
