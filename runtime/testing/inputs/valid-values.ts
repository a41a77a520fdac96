import fc, { type Arbitrary } from "fast-check";
import { followed, isRequired, type JsonSchema } from "./json-schema.js";
import { Shrinking, validNumbers } from "./numbers.js";
import { validTexts } from "./texts.js";

/** Past this depth only what is required is made, so that a recursive schema ends. */
const DEEPEST = 8;
const CHEAP_ITEMS = 20;
const CHEAP_ITEM_BYTES = 200;
const CONSTRAINING = /^(const|enum|properties|items|pattern|format|m(in|ax)Length)$/;
const ANY_JSON = fc.constantFrom<unknown>(0, "plain 文字", true, -1.5, [], [1, "two"], {}, { a: { b: [null] } });

/** Where a single value lies. In a list, `field` is the list and `schema` its item. */
export interface Leaf {
  readonly schema: JsonSchema;
  readonly field: JsonSchema;
  readonly holder: JsonSchema;
  readonly path: readonly string[];
}

/** Replaces the usual values of a leaf. A property whose value is `undefined` is left out. */
export type Steer = (leaf: Leaf, usual: Arbitrary<unknown>) => Arbitrary<unknown>;

/**
 * Values that `root` accepts, leaning toward its limits and toward text that breaks servers. Keywords that
 * `JsonSchema` lacks are not honoured, so values for someone else's schema should be validated before use.
 *
 * @throws NoValidValue
 */
export function validValues(root: JsonSchema, steer: Steer = (_, usual) => usual): Arbitrary<unknown> {
  const valuesAt = (leaf: Leaf, depth: number): Arbitrary<unknown> => {
    if (depth > 2 * DEEPEST) return fc.constant(null);
    const schema = followed(leaf.schema, root);
    const { type = schema.properties ? "object" : schema.items ? "array" : "string", anyOf, oneOf, ...rest } = schema;
    const variants = anyOf ?? oneOf ?? (typeof type === "string" ? undefined : type.map((one) => ({ type: one })));
    if (variants) {
      const shared = typeof schema.type === "string" ? { ...rest, type } : rest;
      return fc.oneof(...variants.map((one) => valuesAt({ ...leaf, schema: { ...shared, ...one } }, depth + 1)));
    }
    if (Object.keys(rest).every((key) => !CONSTRAINING.test(key)) && !schema.type) return ANY_JSON;
    if (type === "object") return objects(schema, leaf.path, depth);
    if (type === "array") return lists(schema, leaf, depth);
    return steer({ ...leaf, schema }, scalars(schema, String(type), leaf.path.join(".")));
  };

  const objects = (holder: JsonSchema, path: readonly string[], depth: number): Arbitrary<unknown> => {
    const valuesOf = (name: string, field: JsonSchema): Arbitrary<unknown> =>
      valuesAt({ schema: field, field, holder, path: [...path, name] }, depth + 1);
    const declared = Object.entries(holder.properties ?? {})
      .filter(([name]) => depth < DEEPEST || isRequired(holder, name))
      .map(([name, field]) => {
        const values = valuesOf(name, field);
        const given = isRequired(holder, name) ? values : fc.option(values, { nil: undefined, freq: 3 });
        return fc.tuple(fc.constant(name), given);
      });
    const { additionalProperties: others } = holder;
    const names = fc
      .constantFrom("a", "b c", "名", "constructor")
      .filter((name) => !Object.hasOwn(holder.properties ?? {}, name));
    const free =
      others && depth < DEEPEST
        ? fc.array(fc.tuple(names, valuesOf("*", others === true ? {} : others)), { maxLength: 3 })
        : fc.constant([]);
    return fc
      .tuple(fc.tuple(...declared), free)
      .map((entries) => Object.fromEntries(entries.flat().filter(([, value]) => value !== undefined)));
  };

  const lists = (schema: JsonSchema, leaf: Leaf, depth: number): Arbitrary<unknown> => {
    const { items = {}, minItems = 0, maxItems = minItems + CHEAP_ITEMS, uniqueItems } = schema;
    if (depth >= DEEPEST && minItems === 0) return fc.constant([]);
    const item = valuesAt({ ...leaf, schema: items }, depth + 1);
    const short = fc.array(item, { minLength: minItems, maxLength: Math.min(maxItems, minItems + 4) });
    if (uniqueItems) return short.map((list) => [...new Map(list.map((one) => [JSON.stringify(one), one])).values()]);
    const full = fc
      .tuple(item, new Shrinking(fc.constant(maxItems), minItems, maxItems))
      .map(([one, length]) =>
        Array((JSON.stringify(one)?.length ?? 0) > CHEAP_ITEM_BYTES ? minItems : length).fill(one),
      );
    return fc.oneof({ withCrossShrink: true }, { arbitrary: short, weight: maxItems > CHEAP_ITEMS ? 200 : 6 }, full);
  };

  return valuesAt({ schema: root, field: root, holder: {}, path: [] }, 0);
}

function scalars(schema: JsonSchema, type: string, name: string): Arbitrary<unknown> {
  if (schema.const !== undefined) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (type === "null") return fc.constant(null);
  if (type === "boolean") return fc.boolean();
  const made = type === "string" ? validTexts(schema, name) : validNumbers(schema, type === "integer", name);
  return schema.examples?.length ? fc.oneof(made, fc.constantFrom(...schema.examples)) : made;
}
