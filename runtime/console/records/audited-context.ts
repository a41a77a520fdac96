import type { ExtensionContext } from "../../definition/extension.js";
import type { Records } from "../../definition/records.js";
import type { AnyRecords } from "../../records/stored-records.js";
import type { Values } from "../../schema/schema.js";
import type { Database } from "../../store/tables.js";
import { noteChange } from "../audit-change.js";
import type { ConsoleParts } from "../parts.js";

type AnyKinds = Record<string, Values>;

/** An extension's context for a page that the owner visits, where each change to a row is audited. */
export function auditedContext(parts: ConsoleParts): ExtensionContext {
  const context = parts.extensionContext();
  const write: ExtensionContext["write"] = (work) =>
    context.write((transaction) => {
      const note = (action: string, title: string) =>
        noteChange(parts, action, title, transaction.db as unknown as Database);
      return work({
        ...transaction,
        records: (account) => typed(noting(transaction.records<AnyKinds>(account), note)),
      });
    });
  const records = (account?: string): AnyRecords => {
    const alone = <T>(step: (within: AnyRecords) => Promise<T>) =>
      write(({ records }) => step(records<AnyKinds>(account)));
    return {
      ...context.records<AnyKinds>(account),
      create: (...args) => alone((within) => within.create(...args)),
      update: (...args) => alone((within) => within.update(...args)),
      delete: (...args) => alone((within) => within.delete(...args)),
      restore: (...args) => alone((within) => within.restore(...args)),
      put: (...args) => alone((within) => within.put(...args)),
    };
  };
  return { ...context, write, records: (account) => typed(records(account)) };
}

const typed = <Kinds>(records: AnyRecords): Records<Kinds> => records as unknown as Records<Kinds>;

function noting(records: AnyRecords, note: (action: string, title: string) => Promise<void>): AnyRecords {
  const noted = async <Row extends { title: string }>(action: string, row: Row): Promise<Row> => {
    await note(action, row.title);
    return row;
  };
  return {
    ...records,
    create: async (...args) => noted("create", await records.create(...args)),
    update: async (...args) => noted("update", await records.update(...args)),
    async delete(name, id) {
      const row = await records.read(name, id);
      await records.delete(name, id);
      await noted("delete", row);
    },
    async restore(name, id) {
      await records.restore(name, id);
      await noted("restore", await records.read(name, id));
    },
    async put(row) {
      await records.put(row);
      await note("put", row.id);
    },
  };
}
