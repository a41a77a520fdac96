import type { Page, PageOptions } from "./handler.js";

/** A row as it is stored, with its secrets. `Kinds` gives each record's `Fields` by the record's name. */
export type Stored<Kinds, Name extends keyof Kinds = keyof Kinds> = Name extends unknown
  ? {
      readonly record: Name;
      readonly id: string;
      readonly title: string;
      readonly fields: Kinds[Name];
      /** A `table:` record has no times of its own, and these are then empty. */
      readonly createdAt: string;
      readonly updatedAt: string;
      /** The paths of the values that the owner hid, such as `fields[0].value`, if there are any. */
      readonly hidden?: readonly string[];
      /** Set for a row in the recycle bin. */
      readonly deletedAt?: string;
      /** Set in the result of a search. It holds no secret. */
      readonly snippet?: string;
    }
  : never;

/**
 * One account's records, with no cell or switch in the way, no secret masked and no audit entry. A write is
 * validated, runs the record's hook and keeps the search index. It may set `readOnly` fields.
 */
export interface Records<Kinds> {
  /** Throws `not_found` when the account has no such live row. */
  read<Name extends keyof Kinds>(record: Name, id: string): Promise<Stored<Kinds, Name>>;
  /** One page over all of `records`. With `query`, only the rows that a search finds. */
  list<Name extends keyof Kinds>(
    records: readonly Name[],
    options?: PageOptions<Kinds[Name]> & { readonly query?: string },
  ): Promise<Page<Stored<Kinds, Name>>>;
  create<Name extends keyof Kinds>(record: Name, fields: Partial<Kinds[Name]>): Promise<Stored<Kinds, Name>>;
  /** A change to `undefined` clears the field. */
  update<Name extends keyof Kinds>(
    record: Name,
    id: string,
    changes: Partial<Kinds[Name]>,
  ): Promise<Stored<Kinds, Name>>;
  delete(record: keyof Kinds, id: string): Promise<void>;
  /** What is in the recycle bin, last deleted first. */
  bin<Name extends keyof Kinds>(records: readonly Name[], limit?: number): Promise<Stored<Kinds, Name>[]>;
  restore(record: keyof Kinds, id: string): Promise<void>;
  /** Stores a row under its own id and times, in the place of any that has this id. */
  put(row: Omit<Stored<Kinds>, "title" | "snippet">): Promise<void>;
}
