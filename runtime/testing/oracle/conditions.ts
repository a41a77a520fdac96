import type { When } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { CREDENTIAL_STARTS, SECRET_NAMES } from "./known-texts.js";

/** The spec's rule, read plainly. The runtime's errs toward secret where a label is unclear, and none made here is. */
export function applies(condition: When | undefined, holder: Values): boolean {
  if (typeof condition !== "object") return condition === true;
  if (!("field" in condition)) return condition.some((each) => applies(each, holder));
  const sibling = own(holder, condition.field);
  if ("is" in condition) return condition.is.some((value) => value === sibling);
  if ("looksLike" in condition) {
    return condition.looksLike === "secretName"
      ? SECRET_NAMES.some((name) => name === sibling)
      : [sibling].flat().some((text) => CREDENTIAL_STARTS.some((start) => String(text).startsWith(start)));
  }
  return typeof sibling === "string" && condition.mentions.some((term) => isMentioned(term, sibling));
}

function isMentioned(term: string, text: string): boolean {
  const plain = (words: string): string => words.normalize("NFKC").replaceAll("\u200b", "").toLowerCase();
  const isWordy = (character = ""): boolean => /\p{LC}/u.test(character);
  const [needle, haystack] = [plain(term), plain(text)];
  const parts = haystack.split(needle);
  return parts.slice(1).some((after, index) => {
    const startsWord = !isWordy(needle[0]) || !isWordy(parts[index]?.at(-1));
    return startsWord && (!isWordy(needle.at(-1)) || !isWordy(after[0]));
  });
}

export interface Annotated {
  readonly value: unknown;
  readonly field: Schema;
}

/** The single values, at any depth, to which the annotation applies. */
export function valuesUnder(annotation: "secret" | "html", schema: Schema, values: Values): Annotated[] {
  return fieldsOf(schema).flatMap(([name, field]) =>
    [own(values, name) ?? []].flat().flatMap((value): Annotated[] => {
      if (isValues(value)) return valuesUnder(annotation, field.items ?? field, value);
      return applies(field[annotation], values) ? [{ value, field }] : [];
    }),
  );
}
