import { ToolError } from "../../base/tool-error.js";
import { purgeRow } from "../../records/recycle-bin.js";
import type { OwnPage } from "../page.js";
import { recordLabel } from "../records/labels.js";
import type { Rights } from "../records/rights.js";
import { shownTitle } from "../records/shown-fields.js";
import { readBinnedRow, rowView } from "../records/visited-row.js";

const SHOWN = 500;

export const BIN_PAGES: readonly OwnPage[] = [
  {
    path: "/bin",
    for: "everyone",
    async get({ records, t }) {
      const binned = records.rights.filter(({ hasBin }) => hasBin);
      if (binned.length === 0) throw new ToolError("forbidden", "Your role does not allow this.");
      const rightsByName = new Map(binned.map((rights) => [rights.record.name, rights]));
      const names = [...rightsByName.keys()];
      const needs = names.map((name) => `read:${name}` as const);
      const rows = await records.for("bin", ...needs).bin(names, SHOWN + 1);
      const items = rows.slice(0, SHOWN).map((row) => {
        const rights = rightsByName.get(row.record) as Rights;
        const { record } = rights;
        const { record: name, id, title, deletedAt = "" } = records.visible(rights, row);
        const keepMs = record.softDelete?.keepMs;
        const keptUntil = keepMs === undefined ? undefined : new Date(Date.parse(deletedAt) + keepMs).toISOString();
        return {
          record: name,
          id,
          title: shownTitle(title, t),
          deletedAt,
          keptUntil,
          kind: recordLabel(record, "one", t),
          icon: records.pagesOf(record).icon,
        };
      });
      return { view: "console/bin", title: t("Recycle bin"), data: { items, isCut: rows.length > SHOWN } };
    },
  },
  { path: "/bin/:record/:id", for: "everyone", get: async (visit) => rowView(visit, await readBinnedRow(visit)) },
  {
    path: "/bin/:record/:id/delete",
    for: "everyone",
    async post({ records, params: { record: name = "", id = "" }, t }) {
      const { record } = records.require(name, "hasBin");
      await records.onRow("purge", `delete:${name}`, (access) => purgeRow(access, record, id));
      return { redirect: "/bin", notice: t("Deleted for good.") };
    },
  },
  {
    path: "/bin/:record/:id/restore",
    for: "everyone",
    async post({ records, params: { record = "", id = "" }, t }) {
      records.require(record, "hasBin");
      await records.for("restore", `delete:${record}`).restore(record, id);
      return { redirect: "/bin", notice: t("Restored.") };
    },
  },
];
