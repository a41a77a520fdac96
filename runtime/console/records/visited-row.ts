import type { View } from "../../definition/console.js";
import { mask } from "../../guards/mask.js";
import { requireBinned } from "../../records/recycle-bin.js";
import type { StoredRow } from "../../records/stored-records.js";
import type { Values } from "../../schema/schema.js";
import type { OwnVisit } from "../page.js";
import { recordLabel } from "./labels.js";
import { referenceTitles } from "./references.js";
import type { Rights } from "./rights.js";
import { shownFields, shownTitle } from "./shown-fields.js";

/** The visitor's rights to the record that the path names. It throws unless they include `need`. */
export function rightsFor<Need extends keyof Rights>(
  { records, params }: OwnVisit,
  need?: Need,
): Rights & Required<Pick<Rights, Need>> {
  return records.require(params.record ?? "", need);
}

export function pathOf({ record, id }: StoredRow): string {
  return `/records/${record}/${encodeURIComponent(id)}`;
}

/** The list that a row with these fields leads back to. */
export function listPathOf({ records }: OwnVisit, { record }: Rights, fields: Values): string {
  const pages = records.pagesOf(record);
  return pages.listOf?.(mask(record.fields, fields)) ?? pages.listPath;
}

export async function readRow({ records, params }: OwnVisit, rights: Rights): Promise<StoredRow> {
  const { name } = rights.record;
  return records.visible(rights, await records.for("read", `read:${name}`).read(name, params.id ?? ""));
}

export async function readBinnedRow(visit: OwnVisit): Promise<StoredRow> {
  const rights = rightsFor(visit, "hasBin");
  const { record } = rights;
  const row = await visit.records.onRow("bin", `read:${record.name}`, (access) =>
    access.work.read((db) => requireBinned(access, db, record, visit.params.id ?? "")),
  );
  return visit.records.visible(rights, row);
}

/** A row's own page, whether it is live or in the recycle bin. */
export async function rowView(visit: OwnVisit, row: StoredRow): Promise<View> {
  const { records, t } = visit;
  const rights = rightsFor(visit, "read");
  const { record } = rights;
  const pages = records.pagesOf(record);
  const fields = mask(record.fields, row.fields);
  const titles = await referenceTitles(records, record.fields, row.fields);
  const omit = [...(pages.omit ?? []), record.titleField ?? ""];
  const title = shownTitle(row.title, t);
  return {
    view: "console/record",
    title,
    section: row.deletedAt ? "/bin" : pages.listPath,
    data: {
      ...row,
      title,
      fields,
      shown: shownFields(rights.read, row.fields, { titles, omit, markdown: pages.markdown?.(fields), t }),
      list: row.deletedAt
        ? { path: "/bin", label: t("Recycle bin") }
        : { path: listPathOf(visit, rights, row.fields), label: recordLabel(record, "many", t) },
      canUpdate: rights.update !== undefined,
      canDelete: rights.canDelete,
      isDeletedForGood: !record.softDelete,
      actions: pages.actions,
      details: pages.details,
    },
  };
}
