import type { Filter } from "../../runtime/definition/filter.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { NAME, named, setOf, text } from "../language/building-blocks.js";
import type { DraftRecord } from "../language/record.js";
import { defaultOrder } from "../language/record.js";
import type { DraftTool } from "../language/tool.js";
import { optional } from "../model/field-schema.js";
import { mapInner, mapValues } from "../model/schema-tree.js";
import type { VerbDescriptor } from "./descriptor.js";
import {
  checkFilter,
  comparable,
  FilterSpec,
  filterModel,
  filterSchema,
  renamedFilter,
  selectsOtherRows,
} from "./parts/filters.js";
import { oneOrSeveral, overRecords } from "./parts/over-records.js";
import { PageSpec, pageArguments, pageOf } from "./parts/pages.js";
import { idOf, row, taggedRecord, tagOf, titleOf } from "./parts/rows.js";

const DEFAULT_ORDER = "-createdAt";

const KEYS = {
  order: text(
    `The field that sorts a list, with - before it for descending order. Default: ${DEFAULT_ORDER}, or for a table without it the key.`,
  ),
  orders: setOf("Gives list an argument order, which chooses one of these.", text("Such as amount or -amount."), 1),
  page: PageSpec,
  filters: named("The arguments that narrow a list, by name.", NAME, FilterSpec),
};

export interface ListOptions {
  /** A field's name, with `-` before it for descending order. */
  readonly order: string;
  readonly orders?: readonly string[];
  readonly filters: Readonly<Record<string, Filter>>;
}

const fieldOf = (order: string): string => order.replace(/^-/, "");
const orderOf = ({ spec, records: [record] }: DraftTool): string =>
  spec.order ?? (record && defaultOrder(record)) ?? DEFAULT_ORDER;
const filtersOf = ({ spec }: DraftTool): [string, FilterSpec][] => Object.entries(spec.filters ?? {});

export const list: VerbDescriptor<typeof KEYS, ListOptions> = overRecords<typeof KEYS, ListOptions>({
  schema: oneOrSeveral("Lists the rows of"),
  keys: KEYS,
  demands: ({ mixed }) => ({ titles: mixed, noKey: !mixed }),
  check(tool, report) {
    if (tool.spec.order !== undefined)
      comparable(tool, fieldOf(tool.spec.order), "an order", [...tool.path, "order"], report);
    for (const [at, order] of (tool.spec.orders ?? []).entries())
      comparable(tool, fieldOf(order), "an order", [...tool.path, "orders", at], report);
    for (const [name, filter] of filtersOf(tool)) checkFilter(tool, filter, [...tool.path, "filters", name], report);
  },
  checkNames(tool, report) {
    const taken = `an argument that ${tool.name} has already`;
    const own = ["limit", "cursor", ...(tool.mixed ? ["type"] : []), ...(tool.spec.orders ? ["order"] : [])];
    for (const name of own.filter((each) => tool.spec.filters?.[each]))
      report.atKey([...tool.path, "filters", name], "reserved-name", { noun: "filter", name, taken });
    if (tool.mixed) for (const record of tool.records) checkSummaryNames(tool, record, report);
  },
  arguments: (tool) => [
    ...pageArguments(tool),
    ...(tool.spec.orders ? [optional("order", orderSchema(tool.spec.orders, orderOf(tool)))] : []),
    ...filtersOf(tool).map(([name, filter]) => optional(name, filterSchema(filter, tool))),
  ],
  result(tool, record) {
    const summary = ({ declared }: DraftRecord) => declared.fields.filter(({ spec }) => spec.summary);
    const tagged = (each: DraftRecord): Schema =>
      row(each, [tagOf(each), ...idOf(tool, each), titleOf([each])], [...each.times, ...summary(each)]);
    return pageOf(
      tool.mixed ? { anyOf: tool.records.map(tagged) } : row(record, [], [...record.keys, ...summary(record)]),
    );
  },
  options: (tool) => ({
    order: orderOf(tool),
    orders: tool.spec.orders,
    filters: mapValues(tool.spec.filters ?? {}, filterModel),
  }),
  indexes(tool) {
    const orders = [orderOf(tool), ...(tool.spec.orders ?? [])].map(fieldOf);
    const matched = filtersOf(tool).flatMap(([, { in: among, equals = among, choices = {} }]) =>
      equals ? [[equals]] : Object.values(choices).map((choice) => Object.keys(choice).sort()),
    );
    return orders.flatMap((order) =>
      [[], ...matched].map((fields) => [...fields.filter((field) => field !== order), order]),
    );
  },
  emitted: ({ order, orders, filters }) => ({
    order: order === DEFAULT_ORDER ? undefined : order,
    orders,
    filters: Object.keys(filters).length > 0 ? filters : undefined,
  }),
  renamed({ action, output = {}, ...tool }, renames) {
    const { of = [] } = action;
    const rename = renames.field([of].flat());
    const item = (each: Schema): Schema =>
      typeof of === "string" ? renames.row(each, of) : mapInner(each, (form) => renames.row(form, taggedRecord(form)));
    const filters = mapValues(action.filters, (filter) => renamedFilter(filter, rename));
    const order = action.order.replace(/[^-].*/, rename);
    return { ...tool, action: { ...action, order, filters }, output: mapInner(output, (part) => mapInner(part, item)) };
  },
  breaks: (was, now) => [
    ...(was.order === now.order ? [] : [`Its order was ${was.order}, and is now ${now.order}.`]),
    ...Object.entries(was.filters)
      .filter(
        ([name, filter]) => Object.hasOwn(now.filters, name) && selectsOtherRows(filter, now.filters[name] as Filter),
      )
      .map(([name]) => `The filter ${name} now selects other rows.`),
  ],
});

function orderSchema(orders: readonly string[], usual: string): Schema {
  const description = `The field to sort by, with - before it for descending order. Left out, it is ${usual}.`;
  return { type: "string", enum: orders, description, emptyIsAbsent: true };
}

function checkSummaryNames(tool: DraftTool, record: DraftRecord, report: Reporter): void {
  for (const [name, holder] of Object.entries({ type: undefined, id: record.key, title: record.title })) {
    const field = record.declared.byName.get(name);
    if (!field?.spec.summary || field === holder || report.isFlawed(field.path)) continue;
    const taken = `the ${name} that ${tool.name} gives each item, since it lists several records`;
    report.atKey([...field.path, "summary"], "reserved-name", { noun: "summary field", name, taken });
  }
}
