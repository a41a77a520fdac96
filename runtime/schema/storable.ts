import type { FuncKeywordDefinition, SchemaValidateFunction } from "ajv";
import { isLostNumber } from "../text/json.js";

interface Flaw {
  readonly keyword: "storableJson" | "keptNumber";
  /** A JSON pointer. Only a number has one, since text that cannot be stored may be in a key. */
  readonly at: string;
}

const UNSTORABLE: Flaw = { keyword: "storableJson", at: "" };

export function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes("\0");
}

function firstFlaw(value: unknown, levels: number): Flaw | undefined {
  if (isLostNumber(value) || typeof value === "bigint") return { keyword: "keptNumber", at: "" };
  if (typeof value === "string") return isStorable(value) ? undefined : UNSTORABLE;
  if (typeof value !== "object" || value === null) return undefined;
  if (levels === 0) return UNSTORABLE;
  for (const [key, part] of Object.entries(value)) {
    const flaw = isStorable(key) ? firstFlaw(part, levels - 1) : UNSTORABLE;
    if (flaw === UNSTORABLE) return flaw;
    if (flaw) return { ...flaw, at: `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}${flaw.at}` };
  }
  return undefined;
}

const validate: SchemaValidateFunction = (levels: number, value: unknown) => {
  const flaw = firstFlaw(value, levels);
  if (flaw) validate.errors = [{ keyword: flaw.keyword, params: { at: flaw.at } }];
  return !flaw;
};

/** Any JSON value that the store gives back as it was. The keyword's value is how deep it may nest. */
export const STORABLE_JSON: FuncKeywordDefinition = { keyword: "storableJson", validate };
