import { unescape as percentDecoded } from "node:querystring";

/** Someone else's JSON Schema, in which any keyword may hold anything. */
export type ForeignSchema = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is ForeignSchema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function listIn(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf({ properties }: ForeignSchema): ForeignSchema {
  return isObject(properties) ? properties : {};
}

/** Where a conversion is, and how it says what it could not keep. */
export interface ImportSite {
  readonly root: ForeignSchema;
  /** The references that led here. */
  readonly trail: readonly string[];
  readonly path: string;
  readonly isInput: boolean;
  /** How many more schemas may be written out. References can multiply a small document without end. */
  readonly budget: { left: number };
  lose(path: string, what: string): void;
  /** Says what the spec has that the schema did not state. */
  note(path: string, what: string): void;
}

/** The schema with its own `$ref` and `allOf` written out, and the place within them. */
export function plainSchema(written: unknown, place: ImportSite): [ForeignSchema, ImportSite] {
  if (!isObject(written)) return [{}, place];
  if (place.budget.left-- <= 0) {
    place.lose("", "it is too large to write out, so a part of it takes any value");
    return [{}, place];
  }
  const { $ref, allOf, ...own } = written;
  const parts = listIn(allOf).map((part) => plainSchema(part, place));
  if (typeof $ref === "string") {
    const target = place.trail.includes($ref) ? undefined : pointedAt($ref, place.root);
    if (target === undefined)
      place.lose(place.path, "its $ref is recursive or leads outside the schema, so it takes any value");
    parts.push(plainSchema(target, { ...place, trail: [...place.trail, $ref] }));
  }
  const trail = [...new Set([place, ...parts.map(([, within]) => within)].flatMap((each) => each.trail))];
  return [[...parts.map(([part]) => part), own].reduce((a, b) => merged(a, b, place)), { ...place, trail }];
}

/** A schema for the values that fit both. */
export function merged(a: ForeignSchema, b: ForeignSchema, place: ImportSite): ForeignSchema {
  const differs = (key: string): boolean => key in a && JSON.stringify(a[key]) !== JSON.stringify(b[key]);
  const clashes = Object.keys(b).filter(
    (key) => !/^(properties|required|description|title|default)$/.test(key) && differs(key),
  );
  if (clashes.length > 0) place.lose(place.path, `it states ${clashes.join(", ")} twice, and only the last is kept`);
  if (!a.properties && !b.properties) return { ...a, ...b };
  const [first, second] = [propertiesOf(a), propertiesOf(b)];
  const both = Object.keys(second).filter((name) => Object.hasOwn(first, name));
  const shared = both.map((name) => [name, { allOf: [first[name], second[name]] }]);
  const properties = { ...first, ...second, ...Object.fromEntries(shared) };
  return { ...a, ...b, properties, required: [...listIn(a.required), ...listIn(b.required)] };
}

export function pointedAt(reference: string, root: ForeignSchema): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  const steps = percentDecoded(reference).split("/").slice(1);
  return steps
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<unknown>((holder, step) => (Object.hasOwn(Object(holder), step) ? Object(holder)[step] : undefined), root);
}

/** Whatever stands where a word should, as text. `String` would throw for an object that has a key `toString`. */
export const spelt = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));
