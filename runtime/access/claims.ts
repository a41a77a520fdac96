import { FieldError } from "../base/tool-error.js";
import type { Identity } from "../definition/identify.js";
import type { Policy } from "../definition/policy.js";
import { repairInput } from "../guards/repair-input.js";
import type { Values } from "../schema/schema.js";
import { own } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";

export type Claims = NonNullable<Identity["claims"]>;

/** A change to `undefined` takes the claim away. */
export type ClaimChanges = Readonly<Record<string, unknown>>;

export function storedClaims({ claims }: { readonly claims?: string | null }): Claims | undefined {
  return claims ? JSON.parse(claims) : undefined;
}

/** The column's new value. */
export function withClaims(holder: { readonly claims?: string | null }, changes: ClaimChanges): string {
  return JSON.stringify({ ...storedClaims(holder), ...changes });
}

/** Reads claims as a person types them: text as it is, and anything else as JSON. */
export function typedClaims({ claims: declared = {} }: Policy, typed: readonly (readonly [string, string?])[]): Values {
  const changes = typed.map(([name, text]) => {
    const field = own(declared.properties, name);
    if (!field) {
      const known = Object.keys(declared.properties ?? {}).join(", ") || "none";
      throw new FieldError(name, `There is no claim ${name}. The spec's claims: ${known}.`);
    }
    if (text === undefined) return [name, undefined];
    const value = own(repairInput({ properties: { [name]: field }, required: [name] }, { [name]: text }), name);
    const mistakes = findMistakes(field, value, "in", name);
    if (mistakes.length === 0) return [name, value];
    const advice = field.items && !Array.isArray(value) ? ' Write a list as JSON, as in ["a", "b"].' : "";
    throw new FieldError(name, `${mistakes.join("; ")}.${advice}`);
  });
  return Object.fromEntries(changes);
}

/** The reverse. */
export function claimText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
