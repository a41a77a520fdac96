import type { When } from "./condition.js";
import type { Label } from "./label.js";
import type { Scalar } from "./schema.js";

/** A keyword that a value can break. Ajv knows most by their names, and `passes` teaches it any other. */
interface Rule<Setting> {
  /** What a caller is told after "must". It repeats nothing of the value. */
  must(setting: Setting): string;
  passes?(setting: Setting, value: unknown): boolean;
  /** It bounds a value's size, and is checked first. */
  readonly isSize?: boolean;
  /** It reads the whole value, so one that is oversized is spared it and refused quickly. */
  readonly isCostly?: boolean;
}

const rule = <Setting>(entry: Rule<Setting>): Rule<Setting> => entry;
const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

const FORMAT_EXAMPLES: Readonly<Record<string, string>> = {
  "date-time": ", such as 2026-01-31T09:30:00Z",
  date: ", such as 2026-01-31",
  decimal: ", such as 12.50",
  uri: ", such as https://example.org/page",
};

const TABLE = {
  const: rule<Scalar>({ must: () => "be equal to constant" }),
  enum: rule<readonly Scalar[]>({ must: (all) => `be one of ${all.map((each) => JSON.stringify(each)).join(", ")}` }),
  minLength: rule<number>({ must: (least) => `have at least ${count(least, "character")}` }),
  maxLength: rule<number>({ isSize: true, must: (most) => `have at most ${count(most, "character")}` }),
  pattern: rule<string>({ isCostly: true, must: (pattern) => `match pattern "${pattern}"` }),
  format: rule<string>({ isCostly: true, must: (name) => `have the format ${name}${FORMAT_EXAMPLES[name] ?? ""}` }),
  notBlank: rule<boolean>({
    isCostly: true,
    must: () => "not be blank",
    passes: (isOn, value) => !isOn || typeof value !== "string" || value.trim() !== "",
  }),
  minimum: rule<number>({ must: (least) => `be at least ${least}` }),
  maximum: rule<number>({ must: (most) => `be at most ${most}` }),
  exclusiveMinimum: rule<number>({ must: (bound) => `be more than ${bound}` }),
  exclusiveMaximum: rule<number>({ must: (bound) => `be less than ${bound}` }),
  minItems: rule<number>({ must: (least) => `have at least ${count(least, "item")}` }),
  maxItems: rule<number>({ isSize: true, must: (most) => `have at most ${count(most, "item")}` }),
  maxProperties: rule<number>({ isSize: true, must: (most) => `have at most ${count(most, "key")}` }),
};

/** Every keyword that validation enforces. On a list, those for one value sit on its `items`. */
export const RULES: Readonly<Record<string, Rule<never>>> = TABLE;

export type Rules = { readonly [Name in keyof typeof TABLE]?: Parameters<(typeof TABLE)[Name]["must"]>[0] };

/** `$account`, or `$claims.NAME`. */
export type CallerValue = { readonly account: true } | { readonly claim: string };

/** Every keyword that a guard, a verb or a page acts on. On a list, they sit on the list and hold for each item. */
export interface Annotations {
  readonly description?: string;
  readonly label?: Label;
  /** For the values of an `enum`, each written as text. */
  readonly labels?: Readonly<Record<string, Label>>;
  readonly examples?: readonly unknown[];
  readonly default?: unknown;
  readonly summary?: boolean;
  readonly searchable?: boolean;
  readonly nullable?: boolean;
  readonly readOnly?: boolean;
  readonly immutable?: boolean;
  /** The column of a table that holds the field, if it has another name. */
  readonly column?: string;
  readonly references?: string;
  readonly onDelete?: "restrict" | "clear" | "cascade";
  readonly clip?: number;
  readonly html?: When;
  readonly secret?: When;
  readonly revealTo?: readonly string[];
  readonly renamedFrom?: string;
  /** For each former value of an `enum`, written as text, the value that took its place. */
  readonly renamedValues?: Readonly<Record<string, Scalar>>;
  /** What a field of a record is set to when the row is created. */
  readonly from?: CallerValue;
  /** The environment variable that a field of the config is read from. */
  readonly env?: string;
  /** An empty string counts as no value. */
  readonly emptyIsAbsent?: boolean;
  /** A handler gets null for this argument as it was sent, where any other counts as left out. */
  readonly keepNull?: boolean;
}
