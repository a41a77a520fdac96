import { ToolError } from "../../tool-error.js";
import { wordsOf } from "../language.js";
import type { Page } from "../page.js";
import { recordsFor, visibleRow } from "../records/as-visitor.js";
import { iconOf, type Reach, reachableRecords, requireReach } from "../records/reach.js";

const SHOWN = 500;

export const BIN_PAGES: readonly Page[] = [
  {
    path: "/bin",
    for: "everyone",
    async get({ as, t }, { host }) {
      const binned = reachableRecords(host, as).filter(({ hasBin }) => hasBin);
      if (binned.length === 0) throw new ToolError("forbidden", "Your role does not allow this.");
      const reaches = new Map(binned.map((reach) => [reach.record.name, reach]));
      const names = [...reaches.keys()];
      const needs = names.map((name) => `read:${name}` as const);
      const rows = await recordsFor(host, as, "bin", needs).bin(names, SHOWN + 1);
      const items = rows.slice(0, SHOWN).map((row) => {
        const reach = reaches.get(row.record) as Reach;
        const { record } = reach;
        const { record: name, id, title, deletedAt = "" } = visibleRow(host, as, reach, row);
        const keepMs = record.softDelete?.keepMs;
        const keptUntil = keepMs === undefined ? undefined : new Date(Date.parse(deletedAt) + keepMs).toISOString();
        return { record: name, id, title, deletedAt, keptUntil, kind: t(wordsOf(name)), icon: iconOf(host, record) };
      });
      return { view: "console/bin", title: t("Recycle bin"), data: { items, isCut: rows.length > SHOWN } };
    },
  },
  {
    path: "/bin/:record/:id/restore",
    for: "everyone",
    async post({ as, params: { record = "", id = "" }, t }, { host }) {
      requireReach(host, as, record, "hasBin");
      await recordsFor(host, as, "restore", [`delete:${record}`]).restore(record, id);
      return { redirect: "/bin", notice: t("Restored.") };
    },
  },
];
