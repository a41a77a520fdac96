import fc, { type Arbitrary } from "fast-check";
import { type JsonSchema, NoValidValue } from "./json-schema.js";

/** How far numbers go where the schema sets no bound. */
const REACH = 1_000_000;

export function validNumbers(schema: JsonSchema, isInteger: boolean, name: string): Arbitrary<number> {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const [low, high] = [minimum ?? above, maximum ?? below];
  const min = Math.max(low ?? Math.min(high ?? 0, 0) - REACH, Number.MIN_SAFE_INTEGER);
  const max = Math.min(high ?? Math.max(min, 0) + REACH, Number.MAX_SAFE_INTEGER);
  const step = multipleOf ?? (isInteger ? 1 : undefined);
  // Adding zero turns -0 into 0, as JSON does.
  const rounded = (value: number): number => (step === undefined ? value : Math.round(value / step) * step) + 0;
  const fits = (value: number): boolean => value >= min && value <= max && value !== above && value !== below;

  const edges = [0, 1, -1, 0.5, min, min + (step ?? 1), (min + max) / 2, max - (step ?? 1), max]
    .map(rounded)
    .filter(fits);
  const [plainest] = edges;
  if (plainest === undefined) throw new NoValidValue(`No number was found that fits ${name}.`);
  const wholes = (from: number, to: number): Arbitrary<number>[] =>
    Math.ceil(from) <= to ? [fc.integer({ min: Math.ceil(from), max: Math.floor(to) })] : [];
  const fractions = fc.nat(10_000).map((share) => min + ((max - min) * share) / 10_000);
  return fc
    .oneof(
      { withCrossShrink: true },
      ...wholes(min, max),
      ...wholes(Math.max(min, plainest - 5), Math.min(max, plainest + 20)),
      fc.constantFrom(...edges),
      ...(isInteger ? [] : [fractions]),
    )
    .map((value) => (fits(rounded(value)) ? rounded(value) : plainest));
}
