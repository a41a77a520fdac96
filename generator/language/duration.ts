const UNITS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads a duration that the spec's schema has accepted. */
export function milliseconds(duration: string): number {
  return Number.parseInt(duration, 10) * (UNITS[duration.replace(/^\d+/, "")] ?? Number.NaN);
}

/** As a spec would write it. */
export function duration(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).findLast(([, size]) => milliseconds % size === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
}
