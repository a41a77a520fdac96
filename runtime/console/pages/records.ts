import { ToolError } from "../../base/tool-error.js";
import type { Answer } from "../../definition/console.js";
import { takeMarks } from "../../guards/hidden-values.js";
import { keysOf } from "../../policy/keys.js";
import { NoSuchRow } from "../../records/no-such-row.js";
import { deleteRow } from "../../records/write-row.js";
import { isValues, own, type Values } from "../../schema/schema.js";
import type { OwnPage, OwnVisit } from "../page.js";
import { recordLabel } from "../records/labels.js";
import { shownTitle, summaryOf } from "../records/shown-fields.js";
import { listPathOf, readBinnedRow, readRow, rightsFor, rowView } from "../records/visited-row.js";
import { FORM_PAGES } from "./record-forms.js";

const PAGE = 50;

export const RECORD_PAGES: readonly OwnPage[] = [
  { path: "/records/:record", for: "everyone", get: listView },
  ...FORM_PAGES,
  {
    path: "/records/:record/:id",
    for: "everyone",
    get: async (visit) => rowView(visit, await readRow(visit, rightsFor(visit, "read"))),
  },
  {
    path: "/records/:record/:id/delete",
    for: "everyone",
    async post(visit) {
      const { records, params, t } = visit;
      const rights = rightsFor(visit, "canDelete");
      const { record } = rights;
      const row = await records.onRow("delete", `delete:${record.name}`, (access) =>
        deleteRow(access, record, params.id),
      );
      const notice = t(record.softDelete ? "Moved to the recycle bin." : "Deleted.");
      return { redirect: listPathOf(visit, rights, records.visible(rights, row).fields), notice };
    },
  },
  {
    // A secret is in no page until it is asked for.
    path: "/records/:record/:id/secret",
    for: "everyone",
    async post(visit) {
      const rights = rightsFor(visit, "read");
      const row = await readRow(visit, rights).catch((error) =>
        error instanceof NoSuchRow && rights.hasBin ? readBinnedRow(visit) : Promise.reject(error),
      );
      // In a list that has changed, the same path may lead to another secret.
      if (visit.form._version !== row.updatedAt) throw new ToolError("conflict", "This has changed. Reload its page.");
      const step = (holder: unknown, name: string) =>
        isValues(holder) || Array.isArray(holder) ? own(holder as Values, name) : undefined;
      const { fields } = takeMarks(rights.record.fields, row.fields);
      const value = (visit.form.path ?? "").split(".").reduce<unknown>(step, fields);
      if (value === undefined || typeof value === "object") throw new ToolError("not_found", "There is no such field.");
      return { download: "secret.txt", body: String(value) };
    },
  },
];

async function listView(visit: OwnVisit): Promise<Answer> {
  const { query, t } = visit;
  const rights = rightsFor(visit);
  const { record, read, canSearch } = rights;
  const listAt = visit.records.pagesOf(record).listAt;
  if (listAt) return { redirect: listAt };
  const options = { query: canSearch ? query.q?.trim() : undefined, cursor: query.cursor, limit: PAGE };
  const page = read && (await visit.records.for("list", `read:${record.name}`).list([record.name], options));
  return {
    view: "console/records",
    title: recordLabel(record, "many", t),
    data: {
      record: record.name,
      kind: recordLabel(record, "within", t),
      icon: visit.records.pagesOf(record).icon,
      query,
      canCreate: rights.create !== undefined,
      canSearch,
      hasKeys: keysOf(record).length > 0,
      nextCursor: page?.nextCursor,
      items: page?.items
        .map((row) => visit.records.visible(rights, row))
        .map((row) => ({ ...row, title: shownTitle(row.title, t), summary: summaryOf(record, row.fields, t) })),
    },
  };
}
