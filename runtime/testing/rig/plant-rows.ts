import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { OWNER_ACCOUNT } from "../../definition/identify.js";
import { VERBS } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import { type Access, withAccess } from "../../records/access.js";
import { createRow, deleteRow } from "../../records/write-row.js";
import { fieldsOf, pick, type Schema, type Values } from "../../schema/schema.js";
import { rulesOnRows } from "../oracle/rules.js";
import { meant } from "../oracle/view.js";
import { creatorsValues } from "../oracle/writing.js";
import { fittingOf, givenClaims } from "../steps/claims.js";
import { fieldValues } from "../steps/field-values.js";
import { resolved } from "../steps/late.js";
import { passingCase, withCase } from "../steps/rule-cases.js";
import { noteTable } from "../steps/table-values.js";
import { has } from "../tested.js";
import { ACCOUNTS } from "./owner.js";
import type { Rig } from "./rig.js";
import { type RawRow, readRows, rowKey } from "./rows.js";

const ROWS_EACH = 6;
/** A hook may refuse most values, and a reference needs its target first. */
const MOST_TRIES = 100;
/** Every trial reads these rows again and again. */
const LARGEST_ROW = 1500;
const ROOM_FOR_A_FIELD = 150;

/** The rows that every trial starts from: the extension's, and some of each record for each account, one deleted. */
export async function plantRows(rig: Rig, seed: number): Promise<RawRow[]> {
  const { host, tested } = rig;
  const [{ records }, { catalogue, extension }] = [tested, tested.server];
  const accounts = [...(catalogue.pipe ? [OWNER_ACCOUNT] : []), ...ACCOUNTS];
  await extension?.testing?.seed?.(host.extensionContext(), accounts);
  for (const record of records.filter(({ table }) => table)) noteTable(record, await rig.tables.tableOf(record));
  let rows = await readRows(rig, records, []);

  // A hook that fails is reported by the property that meets it, with the call that shows it.
  const asOwner = (account: string, write: (access: Access) => Promise<unknown>): Promise<unknown> =>
    withAccess(host.recordStore, account, write).catch(() => {});
  const plots = records
    .filter(
      (record) =>
        !record.table ||
        record.table.source ||
        tested.tools.some(({ needs }) => needs.includes(`create:${record.name}`)),
    )
    .flatMap((record) => {
      const schema = plantable(record);
      const values = fieldValues(schema, { records, inTable: record, isPlanted: true });
      const isPersonal = record.owned || rulesOnRows(tested.rules, record.name, ...VERBS).length > 0;
      return (isPersonal ? accounts : [OWNER_ACCOUNT]).map((account, index) => {
        const samples = fc.sample(values, { seed: seed + index, numRuns: MOST_TRIES });
        const made = new Set<unknown>();
        const held = (): RawRow[] =>
          rows.filter((row) => row.record === record && (!isPersonal || row.account === account || made.has(row.id)));
        return { record, schema, account, samples, made, held };
      });
    });

  const plant = async (
    { record, schema, account, samples, made, held }: (typeof plots)[0],
    turn: number,
    known = rows,
  ) => {
    const claims = fittingOf(tested, givenClaims(tested, account === ACCOUNTS[1] ? 1 : 0, known));
    const moment = { account, claims, rules: [], rows: known, canaries: rig.canaries };
    const free = resolved(samples[turn], moment) as Values;
    // Most rows are within every rule of their account's first caller, and the rest fall where they may.
    const within = held().length % 3 < 2 ? passingCase(record, { ...moment, rules: tested.rules }) : {};
    const input = meant(schema, withCase(schema, { ...free, ...creatorsValues(moment, record) }, within));
    if (JSON.stringify(input).length > LARGEST_ROW + ROOM_FOR_A_FIELD * Math.max(fieldsOf(schema).length - 8, 0))
      return;
    const fields = held().length === 1 ? overlong(schema, input) : input;
    const earlier = new Set(rows.map(rowKey));
    if (record.table?.source) await insertRaw(rig, record, account, fields).catch(() => {});
    else await asOwner(account, (access) => createRow(access, record, fields));
    rows = await readRows(rig, [record], rows);
    for (const row of rows) if (!earlier.has(rowKey(row))) made.add(row.id);
  };
  for (let turn = 0; turn < MOST_TRIES; turn++) {
    // Pairs of rows share a time, and so a sort key.
    rig.clock.advance(turn % 2);
    for (const plot of plots) if (plot.held().length < ROWS_EACH) await plant(plot, turn);
  }
  // Nothing refers to these, so `onDelete` lets them go.
  const earlier = rows;
  for (const plot of records.some(({ fields }) => has(fields, "onDelete")) ? plots : []) {
    for (let turn = MOST_TRIES - 1; turn >= 0 && plot.held().length < ROWS_EACH + 2; turn--)
      await plant(plot, turn, earlier);
  }
  for (const { record, account, held } of plots) {
    const doomed = held()[2];
    if (doomed && record.softDelete) await asOwner(account, (access) => deleteRow(access, record, doomed.id));
  }
  await rig.tables.keep();
  return readRows(rig, records, rows);
}

/** A source may be read-only for the server. Its table makes the key where it can, as it will for the server's rows. */
async function insertRaw({ tables }: Rig, record: RecordDefinition, account: string, fields: Values): Promise<unknown> {
  const { slots } = await tables.tableOf(record);
  const isMade = (name: string): boolean => {
    const { column, field } = slots.get(name) ?? {};
    return Boolean(
      column?.isComputed || (name === record.key && !record.keys && column?.hasDefault && !field?.references),
    );
  };
  const owner = record.table?.ownerField === undefined ? {} : { [record.table.ownerField]: account };
  const values = { ...(!record.keys && { [record.key]: randomUUID() }), ...fields, ...owner };
  return tables.insert(
    record,
    pick(
      values,
      Object.keys(values).filter((name) => !isMade(name)),
    ),
  );
}

/** A `readOnly` field is a hook's to set. Without one it takes any value, as from the server's own code. */
function plantable({ fields, hooks, key, table }: RecordDefinition): Schema {
  const settable = fieldsOf(fields).filter(
    ([name, field]) => !field.readOnly || table?.source || !(hooks || name === key),
  );
  return { ...fields, properties: Object.fromEntries(settable) };
}

/** The clipped texts whose rules allow one character too many. */
export function overflowing(schema: Schema): (readonly [string, Schema])[] {
  return fieldsOf(schema).filter(
    ([, { clip, maxLength = 0, type, pattern, format, secret }]) =>
      clip && clip < maxLength && type === "string" && !(pattern || format || secret),
  );
}

function overlong(schema: Schema, values: Values): Values {
  const texts = overflowing(schema).map(([name, { clip = 0 }]) => [name, `x${"😀".repeat(clip)}`]);
  return { ...values, ...Object.fromEntries(texts) };
}
