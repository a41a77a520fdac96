import { auditedCallers, type FoundEntry, findEntries } from "../../access/audit/find-entries.js";
import type { Page } from "../page.js";

const PAGE = 50;
const HOUR_MS = 3_600_000;
const PERIODS = [
  { hours: "1", label: "Last hour" },
  { hours: "24", label: "Last 24 hours" },
  { hours: "168", label: "Last 7 days" },
];
const OUTCOMES = [
  { outcome: "ok", label: "Allowed", tone: "ok" },
  { outcome: "refused", label: "Refused", tone: "warn" },
  { outcome: "failed", label: "Failed", tone: "bad" },
] as const;

export const AUDIT_PAGE: Page = {
  path: "/audit",
  for: "everyone",
  navigation: { label: "Audit log", icon: "clock" },
  async get({ as, query, t }, { parts }) {
    const hours = PERIODS.find((period) => period.hours === query.hours)?.hours;
    const [, time, tick] = query.before?.match(/^(.+)_(\d{1,15})$/) ?? [];
    const filter = {
      account: as?.name,
      caller: query.caller || undefined,
      tool: query.tool || undefined,
      outcome: OUTCOMES.find(({ outcome }) => outcome === query.outcome)?.outcome,
      since: hours && new Date(parts.now().getTime() - Number(hours) * HOUR_MS).toISOString(),
      before: time ? { time, tick: Number(tick) } : undefined,
    };
    const found = await findEntries(parts.store, filter, PAGE + 1);
    const last = found.length > PAGE ? found[PAGE - 1] : undefined;
    return {
      view: "console/audit",
      title: t("Audit log"),
      data: {
        query,
        isFiltered: Boolean(filter.caller || filter.tool || filter.outcome || hours),
        callers: await auditedCallers(parts.store, as?.name),
        tools: [...parts.tools.keys()],
        outcomes: OUTCOMES,
        periods: PERIODS,
        entries: found.slice(0, PAGE).map(described),
        older: last && `${last.time}_${last.tick}`,
      },
    };
  },
};

/** A caller is written as a name, and then in brackets its program or token. */
function described(entry: FoundEntry): object {
  const [who, ...by] = entry.caller.split(/ (?=\()/);
  return { ...entry, ...OUTCOMES.find(({ outcome }) => outcome === entry.outcome), who, by: by.join(" ") };
}
