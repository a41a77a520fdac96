import fc, { Arbitrary, type Random, Stream, type Value } from "fast-check";
import { type JsonSchema, NoValidValue } from "./json-schema.js";

/** How far numbers go where the schema sets no bound. */
const FARTHEST = 1_000_000;

/** Numbers from `source` that shrink through the whole range. A chosen limit would otherwise stay as it is. */
export class Shrinking extends Arbitrary<number> {
  readonly #source: Arbitrary<number>;
  readonly #wholes: Arbitrary<number>;

  constructor(source: Arbitrary<number>, min: number, max: number) {
    super();
    this.#source = source;
    this.#wholes = fc.integer({ min: Math.ceil(min), max: Math.max(Math.ceil(min), Math.floor(max)) });
  }

  generate(random: Random, bias: number | undefined): Value<number> {
    return new fc.Value(this.#source.generate(random, bias).value, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is number {
    return this.#wholes.canShrinkWithoutContext(value);
  }

  shrink(value: number, context: unknown): Stream<Value<number>> {
    return this.canShrinkWithoutContext(value) ? this.#wholes.shrink(value, context) : Stream.nil();
  }
}

export function validNumbers(schema: JsonSchema, isInteger: boolean, name: string): Arbitrary<number> {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const [low, high] = [minimum ?? above, maximum ?? below];
  const min = Math.max(low ?? Math.min(high ?? 0, 0) - FARTHEST, Number.MIN_SAFE_INTEGER);
  const max = Math.min(high ?? Math.max(min, 0) + FARTHEST, Number.MAX_SAFE_INTEGER);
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
  const mixed = fc.oneof(
    ...wholes(min, max),
    ...wholes(Math.max(min, plainest - 5), Math.min(max, plainest + 20)),
    fc.constantFrom(...edges),
    ...(isInteger ? [] : [fractions]),
  );
  return new Shrinking(mixed, min, max).map((value) => (fits(rounded(value)) ? rounded(value) : plainest));
}
