import {
  ANY_CONSOLE_TOOL,
  auditedNames,
  auditedValues,
  type FoundEntry,
  findEntries,
} from "../../access/audit/find-entries.js";
import type { Exchange } from "../exchange.js";
import { wordCaller, wordReason, wordTarget } from "../messages.js";
import type { OwnPage, OwnVisit } from "../page.js";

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

export const AUDIT_PAGE: OwnPage = {
  path: "/audit",
  for: "everyone",
  navigation: { label: "Audit log", icon: "clock" },
  async get({ as, query, t }, exchange) {
    const { parts } = exchange;
    const hours = PERIODS.find((period) => period.hours === query.hours)?.hours;
    const lastHours = hours && new Date(parts.now().getTime() - Number(hours) * HOUR_MS).toISOString();
    // What an earlier account of the same name did is not this one's to see.
    const own = { account: as?.name, since: as?.createdAt };
    const filter = {
      account: own.account,
      caller: query.caller || undefined,
      tool: query.tool || undefined,
      outcome: OUTCOMES.find(({ outcome }) => outcome === query.outcome)?.outcome,
      since: [own.since, lastHours].filter(Boolean).sort().at(-1),
    };
    const entries = await findEntries(
      parts.store,
      { ...filter, before: placeIn(query.before), after: placeIn(query.after) },
      PAGE,
    );
    const beyond = async (side: "before" | "after", entry?: FoundEntry) =>
      entry &&
      (await findEntries(parts.store, { ...filter, [side]: entry }, 1)).length > 0 &&
      `${entry.time}_${entry.tick}`;
    const inConsole = (await auditedValues(parts.store, "tool", own)).filter((tool) => tool.startsWith("console."));
    return {
      view: "console/audit",
      title: t("Audit log"),
      data: {
        query,
        isFiltered: Boolean(filter.caller || filter.tool || filter.outcome || hours || query.before || query.after),
        callers: (await auditedValues(parts.store, "caller", own)).map((caller) => ({
          caller,
          label: wordCaller(caller, t),
        })),
        tools: [
          ...new Set(
            [...auditedNames(parts.server, parts.tools), ANY_CONSOLE_TOOL, ...inConsole, filter.tool ?? []].flat(),
          ),
        ],
        outcomes: OUTCOMES,
        periods: PERIODS,
        entries: entries.map((entry) => described(entry, exchange, t)),
        newer: await beyond("after", entries[0]),
        older: await beyond("before", entries.at(-1)),
      },
    };
  },
};

function placeIn(text = ""): { time: string; tick: number } | undefined {
  const [, time, tick] = text.match(/^([\d:.TZ-]+)_(\d{1,15})$/) ?? [];
  return time ? { time, tick: Number(tick) } : undefined;
}

/** A caller is written as a name, and then in brackets its program or token. */
function described(entry: FoundEntry, exchange: Exchange, t: OwnVisit["t"]): object {
  const [who, ...by] = wordCaller(entry.caller, t).split(/ (?=\()/);
  return {
    ...entry,
    ...OUTCOMES.find(({ outcome }) => outcome === entry.outcome),
    target: wordTarget(exchange, entry),
    reason: wordReason(exchange, entry),
    who,
    by: by.join(" "),
  };
}
