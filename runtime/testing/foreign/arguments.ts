import fc from "fast-check";
import type { Values } from "../../schema/schema.js";
import { firstCodePoints } from "../../text/code-points.js";
import { breaches } from "../inputs/breaches.js";
import type { JsonSchema } from "../inputs/json-schema.js";
import { type Leaf, validValues } from "../inputs/valid-values.js";

/** Long text has a check of its own, which comes last since it is what servers crash on. */
const SHORT_TEXT = 200;
const LONG_TEXTS = [5000, 60_000, 1_000_000];
const MARKER = "\u0001long\u0001";

export interface Case {
  readonly input: Values;
  /** What is special about it, in a few words. */
  readonly about: string;
}

export interface Cases {
  /** The smallest comes first, so the first that fails needs no shrinking. */
  readonly valid: readonly Case[];
  readonly invalid: readonly Case[];
  readonly long: readonly Case[];
}

/** The arguments to try. The schema's own validator has the last word on which are valid. */
export function casesFor(schema: JsonSchema, fits: (input: unknown) => boolean, seed: number, runs: number): Cases {
  const freeTexts = new Map<string, JsonSchema>();
  const sample = (marked?: string): string[] => {
    const values = validValues(schema, (leaf, usual) => {
      const path = leaf.path.join(".");
      if (isFreeText(leaf)) freeTexts.set(path, leaf.schema);
      if (path === marked && isFreeText(leaf)) return fc.constant(MARKER);
      const most = Math.max(SHORT_TEXT, leaf.schema.minLength ?? 0);
      return usual.map((value) => (typeof value === "string" ? firstCodePoints(value, most) : value));
    });
    const texts = fc.sample(values, { seed, numRuns: Math.max(runs, 20) }).map((value) => JSON.stringify(value));
    return [...new Set(texts)];
  };
  const bySize = (texts: readonly string[]): string[] => texts.toSorted((a, b) => a.length - b.length);

  const fitting = sample().filter((text) => fits(JSON.parse(text)));
  const valid = bySize(fitting.slice(0, runs)).map((text): Case => ({ input: JSON.parse(text), about: "valid" }));
  const [smallest] = valid;
  if (!smallest) return { valid, invalid: [], long: [] };

  const invalid = breaches(schema)
    .map(({ path, rule, apply }) => ({ input: apply(smallest.input) as Values, about: `${rule} of ${path.join(".")}` }))
    .filter(({ input }) => !fits(input));

  const long = [...freeTexts].flatMap(([path, { maxLength = Number.POSITIVE_INFINITY }]) => {
    const marker = JSON.stringify(MARKER);
    const marked = bySize(sample(path)).find((text) => text.includes(marker));
    const lengths = new Set(LONG_TEXTS.map((length) => Math.min(length, maxLength)));
    return [...lengths].flatMap((length) => {
      const input = marked && length > SHORT_TEXT && JSON.parse(marked.replace(marker, `"${"x".repeat(length)}"`));
      return input && fits(input) ? { input, about: `${length} characters in ${path}` } : [];
    });
  });
  return { valid, invalid, long };
}

function isFreeText({ schema }: Leaf): boolean {
  return schema.type === "string" && !schema.enum && schema.const === undefined && schema.format === undefined;
}
