import type { Account } from "../../access/accounts.js";
import type { Cell } from "../../definition/policy.js";
import type { Tool } from "../../definition/tool.js";
import type { Host } from "../../host/host.js";
import { callInProcess } from "../../pipeline/call-in-process.js";
import { type Access, OWNER_ACCOUNT } from "../../records/access.js";
import { type AnyRecords, type StoredRow, storedRecords, withAccess } from "../../records/stored-records.js";
import { own, pick, type Schema } from "../../schema/schema.js";
import type { Reach } from "./reach.js";

const NO_INPUT: Schema = { type: "object", properties: {} };

/** The owner works on the store directly. Each operation of an account is a call, audited as `console.ACTION`. */
export function recordsFor(
  host: Host,
  account: Account | undefined,
  action: string,
  needs: readonly Cell[],
): AnyRecords {
  return storedRecords(host, (step) =>
    account ? asCall(host, account, `console.${action}`, needs, step) : withAccess(host, OWNER_ACCOUNT, step),
  );
}

/** The row with only the fields that the visitor may read, and only the secrets that are revealed to them. */
export function visibleRow(
  host: Host,
  account: Account | undefined,
  { record, read, revealable }: Reach,
  row: StoredRow,
): StoredRow {
  const as = (role?: string) => host.guards.mask(record.fields, row.fields, role);
  const masked = account ? { ...as(), ...pick(as(account.role), revealable) } : row.fields;
  const fields = pick(masked, Object.keys(read?.properties ?? {}));
  return { ...row, fields, title: own(fields, record.titleField ?? "") === undefined ? row.id : row.title };
}

async function asCall<T>(
  host: Host,
  account: Account,
  name: string,
  needs: readonly Cell[],
  step: (access: Access) => Promise<T>,
): Promise<T> {
  let result: T | undefined;
  const tool: Tool = {
    name,
    needs,
    input: NO_INPUT,
    async handler(_, call) {
      result = await step(call);
      return [];
    },
  };
  const who = { account: account.name, role: account.role };
  await callInProcess({ ...host, tools: new Map([[name, tool]]) }, who, "console", name, {});
  return result as T;
}
