import fc from "fast-check";

/** Text with a few pieces cut out, doubled, or replaced by one of `pieces`. */
export function mangledText(text: string, pieces: readonly string[]) {
  const edit = fc.tuple(
    fc.noBias(fc.nat(text.length)),
    fc.nat(12),
    fc.oneof(fc.constantFrom(...pieces), fc.constantFrom("", null), fc.string({ unit: "binary", maxLength: 3 })),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (edited, [at, length, piece]) =>
          edited.slice(0, at) + (piece ?? edited.slice(at, at + length).repeat(2)) + edited.slice(at + length),
        text,
      ),
    );
}

const ODD_VALUES = [null, true, 0, -1, 1.5, 1e308, "", " ", "\0", "\ud800", "__proto__", [], [[]], {}, { toString: 1 }];
const ODD_KEYS = ["__proto__", "constructor", ""];

/** A copy of `value` with a few of its parts removed, replaced or added to, also by its own parts and `words`. */
export function mangledValue(value: object, words: readonly string[] = []) {
  const parts = placesIn(value).map(([holder, key]) => holder[key]);
  const keys = [...ODD_KEYS, ...words, ...placesIn(value).map(([, key]) => key)];
  const edit = fc.record({
    place: fc.noBias(fc.nat()),
    key: fc.option(fc.constantFrom(...keys), { freq: 2 }),
    part: fc.oneof(fc.constantFrom(undefined, ...ODD_VALUES), fc.constantFrom(...parts, ...words)),
  });
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = JSON.parse(JSON.stringify(value));
    for (const { place, key, part } of edits) {
      const places = placesIn(copy);
      const [holder, ownKey] = places[place % places.length];
      const property = { value: structuredClone(part), enumerable: true, configurable: true, writable: true };
      Object.defineProperty(holder, key === null || Array.isArray(holder) ? ownKey : key, property);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}

function placesIn(value: unknown): [holder: object, key: string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key] as [object, string], ...placesIn(inner)]);
}
