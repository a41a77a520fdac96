import type { ReadQuery } from "../../../runtime/policy/query.js";
import { readQuery } from "../../../runtime/policy/query.js";
import { checkSourceName } from "../../checks/sources.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import type { Draft } from "../../language/draft.js";
import { someField } from "../../language/field.js";
import type { DraftRecord } from "../../language/record.js";
import { tableName } from "../../language/source-spec.js";
import type { DraftTool } from "../../language/tool.js";
import { resourceOf } from "../../language/tool.js";
import { isSelect } from "./is-select.js";

interface ToolQuery extends ReadQuery {
  readonly source: string | undefined;
  /** Those of the records that it names which exist. */
  readonly records: readonly string[];
}

/** How strings are spelt depends on the database, which may follow from a record that the query names. */
export function queryOf({ spec, whole: { records = {}, sources = {} } }: DraftTool): ToolQuery {
  const read = (source: string | undefined): ToolQuery => {
    const query = readQuery(String(spec.sql), sources[source ?? ""]?.kind ?? "store");
    const named = namedIn(query).filter((name) => records[name]);
    // A name that `with` gives is no table.
    const isTable = (name: string): boolean =>
      !new RegExp(`(with|recursive|,)\\s+\\W?${name.replace(/\W/g, ".")}\\W?\\s*(\\([^)]*\\))?\\s+as\\b`, "i").test(
        String(spec.sql),
      );
    return { ...query, source, records: named, tables: [...new Set(query.tables)].filter(isTable) };
  };
  const guesses = spec.source === undefined ? [undefined, ...Object.keys(sources)].map(read) : [];
  const fitting = guesses.find(
    ({ source, records: [first] }) => first !== undefined && records[first]?.source === source,
  );
  return fitting ?? read(spec.source);
}

function namedIn({ parts }: ReadQuery): string[] {
  return [...new Set(parts.flatMap((part) => (typeof part === "object" && "record" in part ? part.record : [])))];
}

export function checkQuery(tool: DraftTool, report: Reporter, draft: Draft): void {
  const { name, path, spec } = tool;
  const [query, at] = [queryOf(tool), [...path, "sql"]];
  const refuse = (flaw: string, fix: string): void => report.atKey(at, "bad-query", { tool: name, flaw, fix });
  const lacks = (key: string, meaning: string): void => {
    if (!report.isLost([...path, key])) report.atKey(path, "missing-key", { owner: path.join("."), key, meaning });
  };
  checkSourceName(spec.source, [...path, "source"], draft, report);
  if (query.flaw) {
    refuse(query.flaw, "Write one select statement.");
    return;
  }
  if (!isSelect(String(spec.sql), tool.whole.sources?.[query.source ?? ""]?.kind ?? "store"))
    refuse("is not a select", "Write a select statement. To write, use create, update, delete or a handler.");
  if (!spec.output || tool.output?.fields.length === 0) lacks("output", "It has the fields of one row.");
  if (spec.one && spec.maxRows)
    report.atKey([...path, "maxRows"], "misplaced-key", {
      key: "maxRows",
      owner: `${name}, which returns one row`,
      belongs: "queries without one",
    });

  for (const record of namedIn(query)) {
    const found = draft.records.get(record);
    if (!found && !report.isLost(["records", record]))
      report.atKey(at, "unknown-record", { name: record, known: [...draft.records.keys()] });
    else if (found && found.spec.source !== query.source && !report.isFlawed([...path, "source"]))
      refuse(
        `is asked of ${query.source ?? "the store"}, which does not have {${record}}`,
        "Name the records of one database only.",
      );
  }
  if (namedIn(query).length === 0) {
    if (spec.source === undefined) lacks("source", "A query that names no record must say where it is asked.");
    if (!spec.needs && !report.isLost([...path, "needs"])) report.atKey(path, "missing-needs", { tool: name });
  }
  checkValues(tool, query, report, draft);
  checkBareTables(tool, query, report, draft);
}

function checkValues(
  { name: tool, path, input }: DraftTool,
  { parts }: ToolQuery,
  report: Reporter,
  { claims }: Draft,
): void {
  const at = [...path, "sql"];
  for (const part of parts) {
    if (typeof part !== "object" || !("bound" in part)) continue;
    const { bound } = part;
    if ("account" in bound) {
      const own = input?.byName.get("account");
      if (own && !report.isFlawed(own.path))
        report.atKey(own.path, "reserved-name", { noun: "argument", name: own.name, taken: "the caller's :account" });
    } else if ("claim" in bound) {
      if (!claims?.byName.has(bound.claim) && !report.isFlawed(["permissions", "claims"]))
        report.atKey(at, "unknown-claim", { name: bound.claim, known: [...(claims?.byName.keys() ?? [])] });
    } else if (!input?.byName.has(bound.argument) && !report.isFlawed([...path, "input"]))
      report.atKey(at, "unknown-argument", { name: bound.argument, known: [...(input?.byName.keys() ?? [])], tool });
  }
}

function checkBareTables(
  { name: tool, path, spec, whole }: DraftTool,
  query: ToolQuery,
  report: Reporter,
  draft: Draft,
): void {
  // Even a name that `with` gives may be read inside its own definition.
  const { tables } = readQuery(String(spec.sql), whole.sources?.[query.source ?? ""]?.kind ?? "store");
  const isRead = (table: string): boolean => tables.some((each) => each.toLowerCase() === table.toLowerCase());
  const ours = tables.find((table) => /^tw_/i.test(table));
  if (ours)
    report.atKey([...path, "sql"], "bad-query", {
      tool,
      flaw: `reads ${ours}, a table of the server's own`,
      fix: "Remove it.",
    });

  for (const record of draft.records.values()) {
    const {
      name,
      spec: { table, source },
    } = record;
    const bare = table === undefined ? `record_${name}` : tableName(table).name;
    const isGuarded = hasGuards(record, draft);
    if (source === query.source && isRead(bare) && (isGuarded || table === undefined))
      report.atKey([...path, "sql"], "unguarded-table", { tool, what: `reads the table ${bare} itself`, record: name });
    else if (isGuarded && !query.records.includes(name) && spec.needs?.some((cell) => resourceOf(cell) === name))
      report.atKey([...path, "needs"], "unguarded-table", {
        tool,
        what: `needs ${name} without naming it in its query`,
        record: name,
      });
  }
}

function hasGuards({ name, spec, declared }: DraftRecord, { rules }: Draft): boolean {
  const isRuled = rules.some(({ rows, cells }) => rows && cells.some((cell) => resourceOf(cell) === name));
  return Boolean(isRuled || spec.owned || spec.ownerField || someField(declared.fields, (field) => field.spec.secret));
}
