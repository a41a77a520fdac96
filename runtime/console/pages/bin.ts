import { ToolError } from "../../tool-error.js";
import { wordsOf } from "../language.js";
import type { Page } from "../page.js";
import { recordsFor } from "../records/as-visitor.js";
import { iconOf, reachableRecords, requireReach } from "../records/reach.js";

const SHOWN = 500;

export const BIN_PAGES: readonly Page[] = [
  {
    path: "/bin",
    for: "everyone",
    async get({ as, t }, { host }) {
      const records = reachableRecords(host, as).flatMap(({ record, hasBin }) => (hasBin ? record : []));
      if (records.length === 0) throw new ToolError("forbidden", "Your role does not allow this.");
      const names = records.map(({ name }) => name);
      const rows = await recordsFor(
        host,
        as,
        "bin",
        names.map((name) => `read:${name}` as const),
      ).bin(names, SHOWN + 1);
      const items = rows.slice(0, SHOWN).map(({ record: name, id, title, deletedAt = "" }) => {
        const { record } = requireReach(host, as, name);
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
