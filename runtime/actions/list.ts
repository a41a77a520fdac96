import type { Filter } from "../definition/filter.js";
import { usualOrder } from "../policy/keys.js";
import { readPage } from "../records/page.js";
import { type Row, shown, titleOf } from "../records/row.js";
import type { Selection } from "../records/select-rows.js";
import type { Comparison } from "../schema/comparison.js";
import { own, type Scalar, type Values } from "../schema/schema.js";
import { snippet } from "../text/snippet.js";
import type { ActionCall, OwnAction } from "./action.js";
import { coveredRecords, isMixed, naming, type Subject } from "./subject.js";

export interface ListOptions {
  readonly order?: string;
  /** Those that the argument `order` may choose instead. */
  readonly orders?: readonly string[];
  readonly filters?: Readonly<Record<string, Filter>>;
}

export function list(subject: Subject, options: ListOptions = {}): OwnAction {
  const { order: usual = orderOf(subject), orders = [], filters = {} } = options;
  const run: OwnAction["run"] = async (input, access) => {
    const given = Object.entries(filters).flatMap(([name, filter]) => {
      const value = own(input, name) as Scalar | undefined;
      return value === undefined ? [] : [{ filter, value }];
    });
    const order = orders.find((each) => each === input.order) ?? usual;
    const comparisons = given.flatMap(({ filter, value }) => comparisonsOf(filter, value));
    const queries = given.flatMap(({ filter, value }) => ("matches" in filter ? String(value) : []));
    return pageOf(subject, input, access, { order, comparisons, queries, summaryOnly: true }, (row) =>
      isMixed(subject)
        ? Object.assign(shown(access, row), { type: row.record.name, id: row.id, title: titleOf(row) })
        : shown(access, row),
    );
  };
  return { verb: "list", run };
}

export function search(subject: Subject): OwnAction {
  const run: OwnAction["run"] = async (input, access) => {
    const query = String(input.query);
    return pageOf(subject, input, access, { order: orderOf(subject), comparisons: [], queries: [query] }, (row) => ({
      type: row.record.name,
      ...naming(subject, row),
      title: titleOf(row),
      snippet: snippet(access.recordStore.guards.searchTexts(row.record.fields, row.fields), query),
    }));
  };
  return { verb: "search", run };
}

const orderOf = (subject: Subject): string => (isMixed(subject) ? "-createdAt" : usualOrder(subject));

function comparisonsOf(filter: Filter, value: Scalar): Comparison[] {
  if ("equals" in filter) return [[filter.equals, "=", value]];
  if ("in" in filter) return [[filter.in, "in", value]];
  if ("atLeast" in filter) return [[filter.atLeast, ">=", value]];
  if ("atMost" in filter) return [[filter.atMost, "<=", value]];
  const choice = "choices" in filter ? own(filter.choices, String(value)) : undefined;
  return Object.entries(choice ?? {}).map(([field, wanted]) => [field, "=", wanted]);
}

async function pageOf(
  subject: Subject,
  input: Values,
  access: ActionCall,
  selection: Selection,
  itemOf: (row: Row) => Values,
): Promise<Values> {
  const records = coveredRecords(subject, input, access);
  // Never the query, which may be a guess at a secret.
  access.trace.target = records.map(({ name }) => name).join(", ");
  const scope = [access.call.operation.name, isMixed(subject) ? input.type : undefined];
  // Models send the last page's null back as text.
  const cursor = input.cursor === "null" ? undefined : (input.cursor as string | undefined);
  const request = Object.assign({ scope, limit: Number(input.limit), cursor }, selection);
  const { rows, nextCursor } = await readPage(access, records, request, itemOf);
  return { items: rows, nextCursor };
}
