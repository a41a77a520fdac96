import type { Filter } from "../../definition/filter.js";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import { MODEL } from "../properties/model.js";
import { PAGING } from "../properties/paging.js";
import type { Damage } from "../rig/rig.js";
import type { Tested } from "../tested.js";
import { isListing, oneInput, touches } from "../tested.js";
import type { Fault } from "./fault.js";
import { altering, dropping, feeding, showing } from "./fault.js";

const WRONG_PAGE = /only rows that the caller may see|the order|also the item/;

/** Faults in what a record demands of its rows, and in how a list takes them. */
export function recordFaults({ tools, records }: Tested): Fault[] {
  const writes = (record: RecordDefinition, names: readonly string[]): boolean =>
    tools.some(
      (tool) =>
        /^(create|update)$/.test(tool.cell ?? "") &&
        tool.records.includes(record) &&
        names.every((name) => own(oneInput(tool).properties, name)),
    );
  const deleted = tools.flatMap(({ cell, records }) => (cell === "delete" ? records.map(({ name }) => name) : []));
  const listing = tools.filter(isListing);
  const ofLists = (isWanted: (filter: Filter) => boolean): string[] =>
    listing.flatMap(({ filters = {} }) => Object.keys(filters).filter((name) => isWanted(filters[name] as Filter)));
  const without = (names: readonly string[]): Damage =>
    feeding("run", ({ input }) => ({
      input: pick(
        input,
        Object.keys(input).filter((name) => !names.includes(name)),
      ),
    }));
  const sortsDecimals = listing.some(
    ({ records, order = "", orders = [] }) =>
      [order, ...orders].some(
        (each) => own(records[0]?.fields.properties, each.replace(/^-/, ""))?.format === "decimal",
      ) && !records[0]?.table,
  );
  const changing = (change: (record: RecordDefinition) => Partial<RecordDefinition>): Damage => ({
    tamper({ recordStore: { named } }) {
      for (const record of named.values())
        (named as Map<string, RecordDefinition>).set(record.name, { ...record, ...change(record) });
    },
  });
  const asText = altering("format", ({ format }) => ({ format: format === "decimal" ? undefined : format }));

  return [
    ...showing(MODEL, /conflict; got ok/, {
      "unique ignored": [
        records.some((record) => record.unique?.some((names) => writes(record, names))),
        changing(() => ({ unique: [] })),
      ],
    }),
    ...showing(MODEL, /conflict; got ok|the changes/, {
      "onDelete ignored": [
        records.some(({ fields }) =>
          fieldsOf(fields).some(([, { onDelete, references = "" }]) => onDelete && deleted.includes(references)),
        ),
        dropping("onDelete"),
      ],
    }),
    ...showing(MODEL, /the stored fields|expected a result; got forbidden/, {
      "from ignored": [tools.some((tool) => tool.cell === "create" && touches(tool, "from")), dropping("from")],
    }),
    ...showing(MODEL, /an id for each item/, {
      "only the first of many stored": [
        tools.some(({ many = 0 }) => many > 1),
        feeding("run", ({ input, operation }) =>
          operation.eachOf ? { input: { items: (input.items as []).slice(0, 1) } } : {},
        ),
      ],
    }),
    ...showing(PAGING, WRONG_PAGE, {
      "a filter with in ignored": [
        ofLists((filter) => "in" in filter).length > 0,
        without(ofLists((filter) => "in" in filter)),
      ],
      "the argument order ignored": [
        listing.some(({ orders = [], order }) => orders.some((each) => each !== order)),
        without(["order"]),
      ],
      "decimals sorted as text": [sortsDecimals, changing(({ fields }) => ({ fields: asText(fields), indexes: [] }))],
    }),
  ];
}
