import { sql } from "kysely";
import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { holdsCell } from "../policy/decide.js";
import type { Values } from "../schema/schema.js";
import { fieldsOf, own } from "../schema/schema.js";
import { ownerColumn } from "../store/layout.js";
import type { Access } from "./access.js";
import { dbOf, engineOf } from "./access.js";
import type { Row } from "./row.js";
import { rowOf, whole } from "./row.js";
import { brokenRule } from "./row-rules.js";
import { rowsHolding } from "./unique.js";

/** A row, with the access of the account that has it. */
export type Placed = readonly [access: Access, row: Row];

/** All that deleting one row comes to. */
export interface Deletion {
  readonly deleted: readonly Placed[];
  /** Each has the changes that take its references to those rows out. `undefined` clears a field. */
  readonly cleared: readonly (readonly [...Placed, changes: Values])[];
}

const placeKey = ([{ account }, { record, id }]: Placed): string => `${record.name} ${id} ${record.owned && account}`;

/** Follows `onDelete` from a row. It changes nothing, so that every refusal comes before the first write. */
export async function planDeletion(access: Access, first: Row): Promise<Deletion> {
  const deleted = new Map([[placeKey([access, first]), [access, first] as Placed]]);
  const referring: [Placed, field: string, target: Row][] = [];
  for (const [holder, target] of deleted.values()) {
    for (const record of access.recordStore.named.values()) {
      for (const [name, { references, onDelete }] of fieldsOf(record.fields)) {
        if (references !== target.record.name || !onDelete) continue;
        for (const placed of await referrers(holder, record, name, target)) {
          if (onDelete !== "cascade") referring.push([placed, name, target]);
          else if (!deleted.has(placeKey(placed)))
            deleted.set(placeKey(placed), allowed(access, "delete", placed, first));
        }
      }
    }
  }

  const cleared = new Map<string, readonly [...Placed, Values]>();
  for (const [placed, name, target] of referring.filter(([each]) => !deleted.has(placeKey(each)))) {
    const [, { record, fields }] = placed;
    if (record.fields.properties?.[name]?.onDelete === "restrict") {
      throw new ToolError(
        "conflict",
        `A ${record.name} still refers to this ${target.record.name}. Change or delete it first.`,
      );
    }
    const changes = cleared.get(placeKey(placed))?.[2] ?? {};
    const held = own({ ...fields, ...changes }, name);
    changes[name] = Array.isArray(held) ? held.filter((id) => String(id) !== String(target.id)) : undefined;
    cleared.set(placeKey(placed), [...allowed(access, "update", placed, first), changes]);
  }
  return { deleted: [...deleted.values()], cleared: [...cleared.values()] };
}

async function referrers(access: Access, record: RecordDefinition, name: string, target: Row) {
  // Only its own account can refer to an owned row.
  const ofAll = !(record.owned && target.record.owned);
  const isList = record.fields.properties?.[name]?.type === "array";
  const db = await dbOf(access, record);
  const all = whole(rowsHolding(access, db, record, isList ? {} : { [name]: target.id }, ofAll), record);
  const { holds } = engineOf(access.recordStore, record).dialect;
  const found = await (isList ? all.where(holds(sql.id(name), JSON.stringify(target.id))) : all).execute();
  return found
    .map((columns): Placed => {
      const account = record.owned ? String(columns[ownerColumn(record)]) : access.account;
      return [{ ...access, account }, rowOf(access.recordStore, record, columns)];
    })
    .filter(([, { fields }]) => [own(fields, name)].flat().map(String).includes(String(target.id)));
}

function allowed(access: Access, verb: "update" | "delete", placed: Placed, first: Row): Placed {
  const [{ account }, row] = placed;
  const { grants, recordStore } = access;
  const mayTouch =
    !grants ||
    (account === access.account &&
      holdsCell(recordStore.server.policy, `${verb}:${row.record.name}`, grants) &&
      !brokenRule(access, "read", row) &&
      !brokenRule(access, verb, row));
  if (mayTouch) return placed;
  throw outOfReach(row, first);
}

export function outOfReach({ record }: Row, first: Row): ToolError {
  return new ToolError(
    "conflict",
    `Deleting this ${first.record.name} would affect a ${record.name} that you may not change.`,
  );
}
