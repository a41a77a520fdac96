/** Minutes ahead of UTC at a time on the zone's own clocks, which is given as if it were UTC. */
export type Zone = (clock: number) => number;

const ZONE_ID = /[[(]?\b([A-Z][a-z]*[A-Z]?(?:\/[A-Za-z][\w+-]*){1,2})[\])]?$/i;
const ZONE_IN_WORDS = /\(?\b((?:[A-Z][a-z]+ ){1,4}Time)\)?$/;

/** Abbreviations that chrono lacks. */
const ABBREVIATIONS: Readonly<Record<string, number>> = { MEZ: 60, MESZ: 120, МСК: 180 };

const MINUTE_MS = 60_000;

const formats = new Map<string, Intl.DateTimeFormat>();
let zonesInWords: Map<string, Zone> | undefined;

/** Takes a zone such as `America/Los_Angeles` or `Pacific Standard Time` off the end of a date. */
export function splitZone(text: string): { rest: string; zone?: Zone } {
  const last = text.slice(text.lastIndexOf(" ") + 1);
  if (Object.hasOwn(ABBREVIATIONS, last))
    return { rest: text.slice(0, -last.length), zone: () => ABBREVIATIONS[last] ?? 0 };
  const [id, words] = [ZONE_ID.exec(text), ZONE_IN_WORDS.exec(text)];
  const zone = id ? zoneWithId(id[1] ?? "") : words && zoneInWords(words[1] ?? "");
  return zone ? { rest: text.slice(0, (id ?? words)?.index).trim(), zone } : { rest: text };
}

function zoneWithId(timeZone: string): Zone | undefined {
  const key = timeZone.toLowerCase();
  try {
    const format = formats.get(key) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    formats.set(key, format);
    // The offset depends on the instant, which depends on the offset. The second round settles it.
    return (clock) => offsetAt(format, clock - offsetAt(format, clock) * MINUTE_MS);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function offsetAt(format: Intl.DateTimeFormat, instant: number): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(nameAt(format, instant)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function nameAt(format: Intl.DateTimeFormat, instant: number): string {
  return format.formatToParts(instant).find(({ type }) => type === "timeZoneName")?.value ?? "";
}

function zoneInWords(name: string): Zone | undefined {
  zonesInWords ??= nameZones();
  return zonesInWords.get(name);
}

/** "Pacific Standard Time" is one offset all year, and "Pacific Time" follows the seasons. */
function nameZones(): Map<string, Zone> {
  const zones = new Map<string, Zone>();
  for (const timeZone of Intl.supportedValuesOf("timeZone")) {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "long" });
    for (const season of [Date.UTC(2024, 0, 15), Date.UTC(2024, 6, 15)]) {
      const name = nameAt(format, season);
      if (zones.has(name)) continue;
      const offset: Zone = (clock) => zoneWithId(timeZone)?.(clock) ?? 0;
      zones.set(name, () => offset(season));
      const allYear = name.replace(/ (Standard|Daylight|Summer)/, "");
      if (!zones.has(allYear) || / (Daylight|Summer)/.test(name)) zones.set(allYear, offset);
    }
  }
  return zones;
}
