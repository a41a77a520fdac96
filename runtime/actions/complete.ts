import { ToolError } from "../base/tool-error.js";
import type { Call, Operation } from "../core/request.js";
import { plainOperation } from "../core/request.js";
import type { RecordDefinition } from "../definition/record.js";
import { repairInput } from "../guards/repair-input.js";
import type { Grants } from "../policy/decide.js";
import { openWays } from "../policy/decide.js";
import { usualOrder } from "../policy/keys.js";
import { whyNotWith } from "../policy/rules.js";
import type { Access, RecordStore } from "../records/access.js";
import { accessOf } from "../records/access.js";
import { readPage } from "../records/page.js";
import type { Comparison } from "../schema/comparison.js";
import type { Scalar, Values } from "../schema/schema.js";
import { own } from "../schema/schema.js";

/** The protocol's limit. */
const MOST_VALUES = 100;
/** In someone else's table a key has any type, so its beginning is looked for among this many rows. */
const SCANNED_ROWS = 1000;
const [LEAST_ID, GREATEST_ID] = ["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"];

export interface Completion {
  readonly values: string[];
  readonly hasMore: boolean;
}

/** An argument of an operation, and the values that its others have so far. */
export interface Blank {
  readonly operation: Operation;
  readonly argument: string;
  readonly others: Values;
}

/**
 * Suggests values that begin with `typed`. It needs what `blank.operation` needs. `through` is the argument of a
 * resource that the value is passed on to.
 */
export function completing(
  recordStore: RecordStore,
  typed: string,
  blank: Blank,
  through?: Blank,
): Operation<Completion> {
  const { operation } = blank;
  const start = typed.toLowerCase();
  const run = async (call: Call): Promise<Completion> => {
    const field = own(operation.input.properties, blank.argument);
    if (!field) throw new ToolError("invalid_arguments", "There is no such argument to complete.");
    const access = accessOf(recordStore, call);
    const blanks = through ? [through, blank] : [blank];
    const listed = blanks.toReversed().map(choicesOf).find(Boolean);
    const records = blanks.map((each) => recordsNamedBy(each, access)).find(({ length }) => length > 0) ?? [];
    const all = field.secret ? [] : (listed ?? (await idsOf(access, records, start)));
    const isAllowed = (value: Scalar, { operation: ruled, argument, others }: Blank): boolean => {
      const { policy } = recordStore.server;
      if (!policy.rules) return true;
      return !whyNotWith(
        policy,
        call.caller,
        ruled,
        repairInput(ruled.input, { ...others, [argument]: String(value) }, "in"),
      );
    };
    const values = all
      .filter(
        (value) => String(value).toLowerCase().startsWith(start) && blanks.every((each) => isAllowed(value, each)),
      )
      .map(String);
    return { values: values.slice(0, MOST_VALUES), hasMore: values.length > MOST_VALUES };
  };
  const { needs, needsByType, alsoNeeds } = operation;
  return { ...plainOperation(completionName(operation), [], run), needs, needsByType, alsoNeeds };
}

const completionName = ({ auditedAs, name }: Operation): string => `complete:${auditedAs ?? name}`;

function choicesOf({ operation, argument }: Blank): readonly Scalar[] | undefined {
  const field = own(operation.input.properties, argument);
  return field?.enum ?? (field?.type === "boolean" ? [true, false] : undefined);
}

/** The records whose id the argument is, going by its name, of those that the operation reads and the caller may. */
function recordsNamedBy({ operation, argument, others }: Blank, { recordStore, grants }: Access): RecordDefinition[] {
  const { needsByType } = operation;
  const cells = openWays(recordStore.server.policy, operation, grants as Grants)
    .filter(({ type }) => type === undefined || (others.type ?? type) === type)
    .flatMap(({ needs }) => needs);
  const read = recordStore.server.records.filter((record) => cells.includes(`read:${record.name}`) && !record.keys);
  if (needsByType) return argument === "id" ? read : [];
  const bare = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const named = read.filter(({ name }) => bare(argument) === `${bare(name)}id`);
  const keyed = read.filter(({ key }) => key === argument);
  return named.length > 0 || keyed.length > 1 ? named : keyed;
}

async function idsOf(access: Access, records: readonly RecordDefinition[], start: string): Promise<Scalar[]> {
  const ids: Scalar[] = [];
  for (const record of records) {
    const { key, table } = record;
    if (!table && !/^[0-9a-f-]{0,36}$/.test(start)) continue;
    const range: Comparison[] = [
      [key, ">=", start + LEAST_ID.slice(start.length)],
      [key, "<=", start + GREATEST_ID.slice(start.length)],
    ];
    const request = {
      scope: "completion",
      order: usualOrder(record),
      comparisons: table || start === "" ? [] : range,
      queries: [],
      summaryOnly: true,
      limit: table ? SCANNED_ROWS : MOST_VALUES + 1,
    };
    ids.push(...(await readPage(access, [record], request, (row) => row.id)).rows);
  }
  access.trace.target = records.map(({ name }) => name).join(", ");
  return ids;
}
