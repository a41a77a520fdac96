import type { Answer, View } from "../../definition/console.js";
import type { Host } from "../../host/host.js";
import type { StoredRow } from "../../records/stored-records.js";
import { isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { ToolError } from "../../tool-error.js";
import { STATUS } from "../failure.js";
import { pluralOf, wordsOf } from "../language.js";
import type { OwnVisit, Page } from "../page.js";
import { recordsFor, visibleRow } from "../records/as-visitor.js";
import { formControls } from "../records/form-controls.js";
import { changesOf, formValues } from "../records/form-values.js";
import { customPages, iconOf, listPathOf, type Reach, requireReach } from "../records/reach.js";
import { referenceChoices, referenceTitles } from "../records/references.js";
import { shownFields, summaryOf } from "../records/shown-fields.js";

const PAGE = 50;

export const RECORD_PAGES: readonly Page[] = [
  { path: "/records/:record", for: "everyone", get: (visit, { host }) => listView(host, visit) },
  {
    path: "/records/:record/new",
    for: "everyone",
    async get(visit, { host }) {
      const reach = reachOf(host, visit, "create");
      // A link may fill in a field, such as the one that its page lists by.
      return formView(host, visit, reach, reach.create, visit.query);
    },
    post: (visit, { host }) => create(host, visit),
  },
  { path: "/records/:record/:id", for: "everyone", get: (visit, { host }) => rowView(host, visit) },
  {
    path: "/records/:record/:id/edit",
    for: "everyone",
    async get(visit, { host }) {
      const reach = reachOf(host, visit, "update");
      const row = await readRow(host, visit, reach);
      return formView(host, visit, reach, reach.update, row.fields, row);
    },
    post: (visit, { host }) => update(host, visit),
  },
  {
    path: "/records/:record/:id/delete",
    for: "everyone",
    async post(visit, { host }) {
      const { record } = reachOf(host, visit, "canDelete");
      await recordsFor(host, visit.as, "delete", [`delete:${record.name}`]).delete(record.name, visit.params.id ?? "");
      const notice = visit.t(record.softDelete ? "Moved to the recycle bin." : "Deleted.");
      return { redirect: listPathOf(host, record), notice };
    },
  },
  {
    // A secret is in no page until it is asked for.
    path: "/records/:record/:id/secret",
    for: "everyone",
    async post(visit, { host }) {
      const { fields, updatedAt } = await readRow(host, visit, reachOf(host, visit, "read"));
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

function reachOf<Need extends keyof Reach>(host: Host, { as, params }: OwnVisit, need?: Need) {
  return requireReach(host, as, params.record ?? "", need);
}

function pathOf({ record, id }: StoredRow): string {
  return `/records/${record}/${encodeURIComponent(id)}`;
}

async function readRow(host: Host, visit: OwnVisit, reach: Reach): Promise<StoredRow> {
  const { name } = reach.record;
  const row = await recordsFor(host, visit.as, "read", [`read:${name}`]).read(name, visit.params.id ?? "");
  return visibleRow(host, visit.as, reach, row);
}

async function listView(host: Host, visit: OwnVisit): Promise<Answer> {
  const { as, query, t } = visit;
  const reach = reachOf(host, visit);
  const { record, read, canSearch } = reach;
  const listAt = customPages(host, record).listAt;
  if (listAt) return { redirect: listAt };
  const options = { query: canSearch ? query.q?.trim() : undefined, cursor: query.cursor, limit: PAGE };
  const page = read && (await recordsFor(host, as, "list", [`read:${record.name}`]).list([record.name], options));
  return {
    view: "console/records",
    title: t(pluralOf(wordsOf(record.name))),
    data: {
      record: record.name,
      kind: t(wordsOf(record.name).toLowerCase()),
      icon: iconOf(host, record),
      query,
      canCreate: reach.create !== undefined,
      canSearch,
      nextCursor: page?.nextCursor,
      items: page?.items
        .map((row) => visibleRow(host, as, reach, row))
        .map((row) => ({ ...row, summary: summaryOf(record, row.fields, t) })),
    },
  };
}

async function rowView(host: Host, visit: OwnVisit): Promise<View> {
  const reach = reachOf(host, visit, "read");
  const { record } = reach;
  const row = await readRow(host, visit, reach);
  const { actions, details, omit = [] } = customPages(host, record);
  const titles = await referenceTitles(host, visit.as, record.fields, row.fields);
  return {
    view: "console/record",
    title: row.title,
    section: listPathOf(host, record),
    data: {
      ...row,
      fields: host.guards.mask(record.fields, row.fields),
      shown: shownFields(reach.read, row.fields, { titles, omit: [...omit, record.titleField ?? ""], t: visit.t }),
      list: { path: listPathOf(host, record), label: visit.t(pluralOf(wordsOf(record.name))) },
      canUpdate: reach.update !== undefined,
      canDelete: reach.canDelete,
      isDeletedForGood: !record.softDelete,
      actions,
      details,
    },
  };
}

async function formView(
  host: Host,
  visit: OwnVisit,
  { record }: Reach,
  schema: Schema,
  values: Values,
  row?: StoredRow,
  error?: ToolError,
): Promise<View> {
  const { t } = visit;
  const kind = t(wordsOf(record.name).toLowerCase());
  const choices = await referenceChoices(host, visit.as, schema);
  return {
    view: "console/record-form",
    title: t(row ? "Edit {kind}" : "New {kind}", { kind }),
    section: listPathOf(host, record),
    status: error && STATUS[error.code],
    data: {
      controls: formControls(schema, values, { choices, isNew: !row, t }),
      version: row?.updatedAt,
      back: row ? pathOf(row) : listPathOf(host, record),
      error: error && t(error.message),
    },
  };
}

/** A refusal shows the form again with all that was typed. */
function orRefusal<T>(write: Promise<T>): Promise<T | ToolError> {
  return write.catch((error) => (error instanceof ToolError ? error : Promise.reject(error)));
}

async function create(host: Host, visit: OwnVisit): Promise<Answer> {
  const reach = reachOf(host, visit, "create");
  const { name } = reach.record;
  const values = formValues(reach.create, visit.form);
  const row = await orRefusal(recordsFor(host, visit.as, "create", [`create:${name}`]).create(name, values));
  if (row instanceof ToolError) return formView(host, visit, reach, reach.create, values, undefined, row);
  return { redirect: reach.read ? pathOf(row) : listPathOf(host, reach.record), notice: visit.t("Saved.") };
}

async function update(host: Host, visit: OwnVisit): Promise<Answer> {
  const reach = reachOf(host, visit, "update");
  const { name } = reach.record;
  const row = await readRow(host, visit, reach);
  const values = formValues(reach.update, visit.form);
  const changes = changesOf(reach.update, row.fields, values);
  const saved =
    (visit.form._version ?? row.updatedAt) === row.updatedAt
      ? await orRefusal(recordsFor(host, visit.as, "update", [`update:${name}`]).update(name, row.id, changes))
      : new ToolError(
          "conflict",
          "This was changed while you were editing. Save again to replace that change with yours.",
        );
  if (saved instanceof ToolError) return formView(host, visit, reach, reach.update, values, row, saved);
  return { redirect: pathOf(row), notice: visit.t("Saved.") };
}
