import type { Verb } from "../definition/policy.js";
import { own, type Schema } from "../schema/schema.js";

/** One field of a record, and a tool's use of that record. */
export interface FieldUse {
  readonly name: string;
  readonly field: Schema;
  readonly isTitle: boolean;
  readonly input: Schema;
  readonly output: Schema;
  /** The record's name, if the tool is over several. */
  readonly type?: string;
}

export interface VerbPolicy {
  /** For a verb over records: the column of the matrix that it needs. */
  readonly cell?: Verb;
  /** Whether a call returns the field, or sets it. */
  reaches?(use: FieldUse): boolean;
  /** Its result has the secrets that `revealTo` gives to the caller's role. */
  readonly reveals?: boolean;
}

const declares = (schema: Schema, name: string): boolean => own(schema.properties, name) !== undefined;
const isTaken = ({ input, name }: FieldUse): boolean => declares(input, name);

export function isSearched({ searchable, secret, items, properties }: Schema): boolean {
  return secret !== true && (searchable ?? Object.values(items?.properties ?? properties ?? {}).some(isSearched));
}

const TABLE = {
  create: { cell: "create", reaches: isTaken },
  update: { cell: "update", reaches: isTaken },
  delete: { cell: "delete" },
  read: {
    cell: "read",
    reveals: true,
    reaches: ({ name, output, type }) =>
      declares(
        output.anyOf?.find(({ properties }) => properties?.type?.const === type)?.properties?.item ?? output,
        name,
      ),
  },
  list: { cell: "read", reaches: ({ field, isTitle, type }) => field.summary || (isTitle && type !== undefined) },
  search: { cell: "read", reaches: ({ field, isTitle }) => isTitle || isSearched(field) },
  handler: { reveals: true },
  sql: { reveals: true },
  request: { reveals: true },
} satisfies Record<string, VerbPolicy>;

export type VerbName = keyof typeof TABLE;

/** What each verb of a tool means for who sees and sets what. */
export const VERB_POLICIES: Readonly<Record<VerbName, VerbPolicy>> = TABLE;
