import { ToolError } from "../../base/tool-error.js";
import type { Answer, View } from "../../definition/console.js";
import { mask } from "../../guards/mask.js";
import type { StoredRow } from "../../records/stored-records.js";
import { isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { STATUS } from "../failure.js";
import { pluralOf, wordsOf } from "../language.js";
import type { OwnVisit, Page } from "../page.js";
import { formControls } from "../records/form-controls.js";
import { changesOf, formValues } from "../records/form-values.js";
import { referenceChoices, referenceTitles } from "../records/references.js";
import type { Rights } from "../records/rights.js";
import { shownFields, summaryOf } from "../records/shown-fields.js";

const PAGE = 50;

export const RECORD_PAGES: readonly Page[] = [
  { path: "/records/:record", for: "everyone", get: listView },
  {
    path: "/records/:record/new",
    for: "everyone",
    async get(visit) {
      const rights = rightsFor(visit, "create");
      // A link may fill in a field, such as the one that its page lists by.
      return formView(visit, rights, rights.create, visit.query);
    },
    post: create,
  },
  { path: "/records/:record/:id", for: "everyone", get: rowView },
  {
    path: "/records/:record/:id/edit",
    for: "everyone",
    async get(visit) {
      const rights = rightsFor(visit, "update");
      const row = await readRow(visit, rights);
      return formView(visit, rights, rights.update, row.fields, row);
    },
    post: update,
  },
  {
    path: "/records/:record/:id/delete",
    for: "everyone",
    async post(visit) {
      const { record } = rightsFor(visit, "canDelete");
      await visit.records.for("delete", `delete:${record.name}`).delete(record.name, visit.params.id ?? "");
      const notice = visit.t(record.softDelete ? "Moved to the recycle bin." : "Deleted.");
      return { redirect: visit.records.pagesOf(record).listPath, notice };
    },
  },
  {
    // A secret is in no page until it is asked for.
    path: "/records/:record/:id/secret",
    for: "everyone",
    async post(visit) {
      const { fields, updatedAt } = await readRow(visit, rightsFor(visit, "read"));
      // In a list that has changed, the same path may lead to another secret.
      if (visit.form._version !== updatedAt) throw new ToolError("conflict", "This has changed. Reload its page.");
      const step = (holder: unknown, name: string) =>
        isValues(holder) || Array.isArray(holder) ? own(holder as Values, name) : undefined;
      const value = (visit.form.path ?? "").split(".").reduce<unknown>(step, fields);
      if (value === undefined || typeof value === "object") throw new ToolError("not_found", "There is no such field.");
      return { download: "secret.txt", body: String(value) };
    },
  },
];

function rightsFor<Need extends keyof Rights>({ records, params }: OwnVisit, need?: Need) {
  return records.require(params.record ?? "", need);
}

function pathOf({ record, id }: StoredRow): string {
  return `/records/${record}/${encodeURIComponent(id)}`;
}

async function readRow(visit: OwnVisit, rights: Rights): Promise<StoredRow> {
  const { name } = rights.record;
  const row = await visit.records.for("read", `read:${name}`).read(name, visit.params.id ?? "");
  return visit.records.visible(rights, row);
}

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
    title: t(pluralOf(wordsOf(record.name))),
    data: {
      record: record.name,
      kind: t(wordsOf(record.name).toLowerCase()),
      icon: visit.records.pagesOf(record).icon,
      query,
      canCreate: rights.create !== undefined,
      canSearch,
      nextCursor: page?.nextCursor,
      items: page?.items
        .map((row) => visit.records.visible(rights, row))
        .map((row) => ({ ...row, summary: summaryOf(record, row.fields, t) })),
    },
  };
}

async function rowView(visit: OwnVisit): Promise<View> {
  const rights = rightsFor(visit, "read");
  const { record } = rights;
  const row = await readRow(visit, rights);
  const { actions, details, omit = [] } = visit.records.pagesOf(record);
  const titles = await referenceTitles(visit.records, record.fields, row.fields);
  return {
    view: "console/record",
    title: row.title,
    section: visit.records.pagesOf(record).listPath,
    data: {
      ...row,
      fields: mask(record.fields, row.fields),
      shown: shownFields(rights.read, row.fields, { titles, omit: [...omit, record.titleField ?? ""], t: visit.t }),
      list: { path: visit.records.pagesOf(record).listPath, label: visit.t(pluralOf(wordsOf(record.name))) },
      canUpdate: rights.update !== undefined,
      canDelete: rights.canDelete,
      isDeletedForGood: !record.softDelete,
      actions,
      details,
    },
  };
}

async function formView(
  visit: OwnVisit,
  { record }: Rights,
  schema: Schema,
  values: Values,
  row?: StoredRow,
  error?: ToolError,
): Promise<View> {
  const { t } = visit;
  const kind = t(wordsOf(record.name).toLowerCase());
  const choices = await referenceChoices(visit.records, schema);
  return {
    view: "console/record-form",
    title: t(row ? "Edit {kind}" : "New {kind}", { kind }),
    section: visit.records.pagesOf(record).listPath,
    status: error && STATUS[error.code],
    data: {
      controls: formControls(schema, values, { choices, isNew: !row, t }),
      version: row?.updatedAt,
      back: row ? pathOf(row) : visit.records.pagesOf(record).listPath,
      error: error && t(error.message),
    },
  };
}

/** A refusal shows the form again with all that was typed. */
function orRefusal<T>(write: Promise<T>): Promise<T | ToolError> {
  return write.catch((error) => (error instanceof ToolError ? error : Promise.reject(error)));
}

async function create(visit: OwnVisit): Promise<Answer> {
  const rights = rightsFor(visit, "create");
  const { name } = rights.record;
  const values = formValues(rights.create, visit.form);
  const row = await orRefusal(visit.records.for("create", `create:${name}`).create(name, values));
  if (row instanceof ToolError) return formView(visit, rights, rights.create, values, undefined, row);
  return {
    redirect: rights.read ? pathOf(row) : visit.records.pagesOf(rights.record).listPath,
    notice: visit.t("Saved."),
  };
}

async function update(visit: OwnVisit): Promise<Answer> {
  const rights = rightsFor(visit, "update");
  const { name } = rights.record;
  const row = await readRow(visit, rights);
  const values = formValues(rights.update, visit.form);
  const changes = changesOf(rights.update, row.fields, values);
  const saved =
    (visit.form._version ?? row.updatedAt) === row.updatedAt
      ? await orRefusal(visit.records.for("update", `update:${name}`).update(name, row.id, changes))
      : new ToolError(
          "conflict",
          "This was changed while you were editing. Save again to replace that change with yours.",
        );
  if (saved instanceof ToolError) return formView(visit, rights, rights.update, values, row, saved);
  return { redirect: pathOf(row), notice: visit.t("Saved.") };
}
