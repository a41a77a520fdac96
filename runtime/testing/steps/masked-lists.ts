import fc, { type Arbitrary } from "fast-check";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { mapped } from "../oracle/fields.js";
import { has } from "../tested.js";

/** Enough for two items that look alike, each after a neighbour of its own. */
const PLANTED_ITEMS = 3;

export type Edit = (schema: Schema, values: Values) => Values;

function isMasked(field: Schema): boolean {
  return field.secret !== undefined || has(field, "secret");
}

/** Whether a list with secrets in it lies at any depth. */
export function hasMaskedList(schema: Schema): boolean {
  return fieldsOf(schema).some(([, field]) => (field.items ? isMasked(field) : hasMaskedList(field)));
}

/** The schema of values in which every list with secrets is set, and has several items. */
export function withFullLists(schema: Schema): Schema {
  const { items, minItems = 0, maxItems = PLANTED_ITEMS, properties, required = [] } = schema;
  if (!isMasked(schema)) return schema;
  if (items) {
    const length = Math.max(minItems, Math.min(maxItems, PLANTED_ITEMS));
    return { ...schema, items: withFullLists(items), minItems: length, maxItems: length };
  }
  if (!properties) return schema;
  return {
    ...schema,
    properties: mapped(properties, withFullLists),
    required: fieldsOf(schema).flatMap(([name, field]) => (isMasked(field) || required.includes(name) ? name : [])),
  };
}

/** Applies `change` to each list with secrets, at `depth` lists down or at every depth, as far as its bounds allow. */
function inLists(change: (list: unknown[], field: Schema) => unknown[], depth?: number): Edit {
  const edit = (field: Schema, value: unknown, level: number): unknown => {
    if (!isMasked(field)) return value;
    if (field.properties && isValues(value))
      return mapped(value, (each, name) => edit(own(field.properties, name) ?? {}, each, level));
    if (!Array.isArray(value) || value.length === 0) return value;
    const list = value.map((item) => edit(field.items ?? {}, item, level + 1));
    const changed = (depth ?? level) === level ? change(list, field) : list;
    const { minItems = 0, maxItems = changed.length } = field;
    return changed.length < minItems || changed.length > maxItems ? list : changed;
  };
  return (schema, values) => edit(schema, values, 0) as Values;
}

/** Ends each list with its second item again. A secret is made when it is sent, so the two differ in that alone. */
export const withTwins: Edit = inLists((list, { maxItems }) => [
  ...list.slice(0, maxItems && maxItems - 1),
  list.length > 2 ? list[1] : list[0],
]);

/** Removes, reorders or repeats items. */
export const REARRANGEMENTS: Arbitrary<Edit> = fc
  .tuple(
    fc.constantFrom<(list: unknown[], at: number) => unknown[]>(
      (list, at) => list.toSpliced(at, 1),
      (list, at) => list.slice(at + 1),
      (list) => list.toReversed(),
      (list, at) => [...list.slice(at + 1), ...list.slice(0, at + 1)],
      (list, at) => [...list, list[at]],
      (list, at) => list.with(at, list.at(at - 2) ?? list[0]),
    ),
    fc.nat(11),
    fc.constantFrom(undefined, undefined, undefined, 0, 1),
  )
  .map(([change, at, depth]) => inLists((list) => change(list, at % list.length), depth));
