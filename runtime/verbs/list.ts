import type { Filter } from "../definition/filter.js";
import type { VerbHandler } from "../definition/tool.js";
import type { Call } from "../pipeline/call.js";
import { readPage } from "../records/page.js";
import { type Row, shown, titleOf } from "../records/row.js";
import type { Comparison, Selection } from "../records/select-rows.js";
import { own, type Scalar, type Values } from "../schema/schema.js";
import { snippet } from "../text/snippet.js";
import { coveredRecords, isMixed, keyOf, type Subject } from "./subject.js";

export const NEWEST_FIRST = "-createdAt";

export interface ListOptions {
  readonly order?: string;
  readonly filters?: Readonly<Record<string, Filter>>;
}

export function list(subject: Subject, { order = NEWEST_FIRST, filters = {} }: ListOptions = {}): VerbHandler {
  return async (input, call) => {
    const given = Object.entries(filters).flatMap(([name, filter]) => {
      const value = own(input, name) as Scalar | undefined;
      return value === undefined ? [] : [{ filter, value }];
    });
    const comparisons = given.flatMap(({ filter, value }) => comparisonsOf(filter, value));
    const queries = given.flatMap(({ filter, value }) => ("matches" in filter ? String(value) : []));
    return pageOf(subject, input, call, { order, comparisons, queries, summaryOnly: true }, (row) =>
      isMixed(subject)
        ? Object.assign(shown(call, row), { type: row.record.name, id: row.id, title: titleOf(row) })
        : shown(call, row),
    );
  };
}

export function search(subject: Subject): VerbHandler {
  return async (input, call) => {
    const query = String(input.query);
    return pageOf(subject, input, call, { order: NEWEST_FIRST, comparisons: [], queries: [query] }, (row) => ({
      type: row.record.name,
      [keyOf(subject)]: row.id,
      title: titleOf(row),
      snippet: snippet(call.host.guards.searchTexts(row.record.fields, row.fields), query),
    }));
  };
}

function comparisonsOf(filter: Filter, value: Scalar): Comparison[] {
  if ("equals" in filter) return [[filter.equals, "=", value]];
  if ("atLeast" in filter) return [[filter.atLeast, ">=", value]];
  if ("atMost" in filter) return [[filter.atMost, "<=", value]];
  const choice = "choices" in filter ? own(filter.choices, String(value)) : undefined;
  return Object.entries(choice ?? {}).map(([field, wanted]) => [field, "=", wanted]);
}

async function pageOf(
  subject: Subject,
  input: Values,
  call: Call,
  selection: Selection,
  itemOf: (row: Row) => Values,
): Promise<Values> {
  const records = coveredRecords(subject, input, call);
  // Never the query, which may be a guess at a secret.
  call.trace.target = records.map(({ name }) => name).join(", ");
  const scope = [call.tool.name, isMixed(subject) ? input.type : undefined];
  // Models send the last page's null back as text.
  const cursor = input.cursor === "null" ? undefined : (input.cursor as string | undefined);
  const request = Object.assign({ scope, limit: Number(input.limit), cursor }, selection);
  const { rows, nextCursor } = await readPage(call, records, request, itemOf);
  return { items: rows, nextCursor };
}
