import type { Values } from "../schema/schema.js";

/** A saved edit form, once it has been merged with whatever changed while it was open. */
export interface Edit {
  readonly stored: Readonly<Values>;
  /** The fields that change, with `undefined` for one that is cleared. */
  readonly changes: Readonly<Values>;
  /** For each list that changes, where each of its items stood in the stored one. A new item stood nowhere. */
  readonly origins: Readonly<Record<string, readonly (number | undefined)[] | undefined>>;
}

/**
 * How the console's own pages for one record differ. Each view gets `record`, `id` and the masked `fields`, and for a
 * row in the recycle bin `deletedAt`.
 */
export interface RecordPages {
  readonly icon?: string;
  /** The path of a page that stands in for the record's list. */
  readonly listAt?: string;
  /** A view with more buttons for a row's page. */
  readonly actions?: string;
  /** A view that comes before the fields on a row's page. */
  readonly details?: string;
  /** The fields that a row's page leaves out, since these views show them. */
  readonly omit?: readonly string[];
  /** Optional fields that no form offers, such as `color` or `steps.color`. Their stored values stay. */
  readonly notOffered?: readonly string[];
  /** The path of the list that a row with these masked fields leads back to, if that is a narrower one. */
  listOf?(fields: Readonly<Values>): string | undefined;
  /** The fields of this row that are shown as Markdown. */
  markdown?(fields: Readonly<Values>): readonly string[];
  /** More fields to write along with an edit. They may be `readOnly`, and the record's hook sees them as sent. */
  alongWith?(edit: Edit): Values | undefined;
}
