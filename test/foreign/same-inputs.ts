import { expect } from "vitest";
import { repairInput } from "../../runtime/guards/repair-input.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { findMistakes } from "../../runtime/schema/validator.js";
import { casesFor } from "../../runtime/testing/foreign/arguments.js";
import { compileSchema } from "../../runtime/testing/foreign/compile-schema.js";

/** Holds an imported tool's input against the server's own schema, on inputs that this accepts and that it refuses. */
export function expectSameInputs(original: object, imported: Schema) {
  const { valid, invalid } = casesFor(original, compileSchema(original) as () => boolean, 1, 40);
  expect(valid).not.toEqual([]);
  const mistakesOf = (input: Record<string, unknown>) => findMistakes(imported, repairInput(imported, input), "in");
  for (const { input } of valid) expect(mistakesOf(input), JSON.stringify(input)).toEqual([]);
  for (const { input, about } of invalid) expect(mistakesOf(input), about).not.toEqual([]);
}
