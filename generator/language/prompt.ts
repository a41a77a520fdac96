import type { Path } from "../load/tree.js";
import type { FieldSet, Types } from "./field.js";
import { readFields } from "./field.js";
import type { PromptSpec } from "./resource-spec.js";
import type { Spec } from "./spec.js";

export interface DraftPrompt {
  readonly name: string;
  readonly path: Path;
  readonly spec: PromptSpec;
  readonly input: FieldSet | undefined;
}

export function readPrompt(name: string, spec: PromptSpec, types: Types): DraftPrompt {
  const path = ["prompts", name];
  const about = { place: "input", owner: `the input of the prompt ${name}`, path: [...path, "input"] } as const;
  const input = typeof spec.input === "string" ? types.get(spec.input) : readFields(spec.input ?? {}, about, types);
  return { name, path, spec, input };
}

/** The `needs` of each resource and prompt, and where they are written. */
export function statedNeeds(spec: Spec): { readonly path: Path; readonly needs: readonly string[] }[] {
  return (["resources", "prompts"] as const).flatMap((section) =>
    Object.entries(spec[section] ?? {}).map(([name, { needs = [] }]) => ({ path: [section, name, "needs"], needs })),
  );
}
