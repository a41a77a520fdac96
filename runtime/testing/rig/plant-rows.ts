import fc from "fast-check";
import { OWNER_ACCOUNT } from "../../definition/identify.js";
import type { RecordDefinition } from "../../definition/record.js";
import { type Access, withAccess } from "../../records/access.js";
import { createRow, deleteRow } from "../../records/write-row.js";
import { fieldsOf, type Schema, type Values } from "../../schema/schema.js";
import { meant } from "../oracle/view.js";
import { fieldValues } from "../steps/field-values.js";
import { resolved } from "../steps/late.js";
import { ACCOUNTS } from "./callers.js";
import type { Rig } from "./rig.js";
import { type RawRow, readRows } from "./rows.js";

const ROWS_EACH = 6;
/** A hook may refuse most values, and a reference needs its target first. */
const MOST_TRIES = 100;
/** Every trial reads these rows again and again. */
const LARGEST_ROW = 1500;

/** The rows that every trial starts from: the extension's, and some of each record for each account, one deleted. */
export async function plantRows(rig: Rig, seed: number): Promise<RawRow[]> {
  const { host, tested } = rig;
  const [{ records }, { catalogue, extension }] = [tested, tested.server];
  const accounts = [...(catalogue.pipe ? [OWNER_ACCOUNT] : []), ...ACCOUNTS];
  await extension?.testing?.seed?.(host.extensionContext(), accounts);
  let rows = await readRows(host, records, []);

  // A hook that fails is reported by the property that meets it, with the call that shows it.
  const asOwner = (account: string, write: (access: Access) => Promise<unknown>): Promise<unknown> =>
    withAccess(host.recordStore, account, write).catch(() => {});
  const plots = records
    .filter((record) => !record.table || tested.tools.some(({ needs }) => needs.includes(`create:${record.name}`)))
    .flatMap((record) => {
      const schema = plantable(record);
      const values = fieldValues(schema, { records, isPlanted: true });
      return (record.owned ? accounts : [OWNER_ACCOUNT]).map((account, index) => {
        const samples = fc.sample(values, { seed: seed + index, numRuns: MOST_TRIES });
        const held = (): RawRow[] =>
          rows.filter((row) => row.record === record && (row.account ?? account) === account);
        return { record, schema, account, samples, held };
      });
    });

  for (let turn = 0; turn < MOST_TRIES; turn++) {
    // Pairs of rows share a time, and so a sort key.
    rig.clock.advance(turn % 2);
    for (const { record, schema, account, samples, held } of plots) {
      if (held().length >= ROWS_EACH) continue;
      const input = meant(schema, resolved(samples[turn], { rows, account, canaries: rig.canaries }) as Values);
      if (JSON.stringify(input).length > LARGEST_ROW) continue;
      const fields = held().length === 1 ? overlong(schema, input) : input;
      await asOwner(account, (access) => createRow(access, record, fields));
      rows = await readRows(host, [record], rows);
    }
  }
  for (const { record, account, held } of plots) {
    const doomed = held()[2];
    if (doomed && record.softDelete) await asOwner(account, (access) => deleteRow(access, record, doomed.id));
  }
  return readRows(host, records, rows);
}

/** A `readOnly` field is a hook's to set. Without one it takes any value, as from the server's own code. */
function plantable({ fields, hooks, key }: RecordDefinition): Schema {
  const settable = fieldsOf(fields).filter(([name, field]) => !field.readOnly || !(hooks || name === key));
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
