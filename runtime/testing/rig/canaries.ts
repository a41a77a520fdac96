import { createHash } from "node:crypto";
import fc, { type Arbitrary } from "fast-check";
import type { Schema } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";

/** Makes values for secret fields that no other text holds, so that finding one anywhere proves a leak. */
export class Canaries {
  readonly #minted = new Set<string>();
  #count = 0;

  /** Where the field's rules allow nothing distinctive, such as for a four-digit number, the value is no canary. */
  mint(schema: Schema, usual: Arbitrary<unknown>, start = ""): unknown {
    const seed = ++this.#count;
    const digest = createHash("sha256").update(String(seed)).digest("hex");
    // Lower-case and short, or the masking of whatever looks like a credential would hide a leak.
    const bare = `q${digest.slice(0, 11)}`.padEnd(schema.minLength ?? 0, "q").slice(0, schema.maxLength);
    const word = start && fitsText(schema, start + bare) ? start + bare : bare;
    const value =
      schema.type === "string" && fitsText(schema, word) ? word : fc.sample(fc.noBias(usual), { seed, numRuns: 1 })[0];
    const text = String(value);
    if (!schema.enum && text.length >= 8 && new Set(text).size >= 6 && !schema.examples?.includes(value))
      this.#minted.add(text);
    return value;
  }

  has(value: unknown): boolean {
    return this.#minted.has(String(value));
  }
}

/** Whether the text holds the canary, in any case, as JSON, or in base64 or hex. */
export function holdsCanary(text: string, canary: string): boolean {
  const bytes = Buffer.from(canary);
  const encoded = [bytes.toString("base64url").slice(0, -1), bytes.toString("hex")];
  const forms = [canary, JSON.stringify(canary).slice(1, -1), ...encoded];
  const haystack = text.toLowerCase();
  return forms.some((form) => haystack.includes(form.toLowerCase()));
}
