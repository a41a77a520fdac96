import type { Cell } from "../../runtime/definition/policy.js";
import type { Query } from "../../runtime/definition/source.js";
import { newlyPassed } from "../diff/newly-passed.js";
import { block } from "../emit/literal.js";
import { count, flag, PROSE, text } from "../language/building-blocks.js";
import { defined } from "../model/defined.js";
import { always, objectOf } from "../model/field-schema.js";
import { without } from "../model/without.js";
import type { VerbDescriptor } from "./descriptor.js";
import { checkTarget, DECLARED } from "./parts/declared.js";
import { checkQuery, queryOf } from "./parts/query.js";

const DEFAULT_ROWS = 100;
const { input, output, needs, target } = DECLARED.keys;

const KEYS = {
  ...{ input, output, needs, target },
  source: text("The source of a query that names no record."),
  maxRows: count(`The most rows that a query returns. Default: ${DEFAULT_ROWS}.`, 1, 10_000),
  one: flag("The result is the query's first row itself, or not_found."),
};

export interface SqlOptions {
  readonly query: Query;
  /** The tables that it reads by their own names, which no rule filters. */
  readonly tables: readonly string[];
}

export const sql: VerbDescriptor<typeof KEYS, SqlOptions> = {
  ...DECLARED,
  schema: text(
    "A query that only reads. {record} stands for the rows that the caller may see, and :name for an argument.",
    PROSE,
  ),
  keys: KEYS,
  needs: (tool) => ({
    needs: [...new Set([...(tool.spec.needs ?? []), ...queryOf(tool).records.map((name) => `read:${name}`)])] as Cell[],
  }),
  check(tool, report, draft) {
    checkTarget(tool, report, draft);
    checkQuery(tool, report, draft);
  },
  signature(tool) {
    const { output: row = {}, ...declared } = DECLARED.signature(tool);
    const rows = [always("items", { type: "array", items: row }), always("truncated", { type: "boolean" })];
    return { ...declared, output: tool.spec.one ? row : objectOf(rows) };
  },
  options(tool, _, lineOf) {
    const { sql: text, maxRows = DEFAULT_ROWS, one } = tool.spec;
    const { source, tables } = queryOf(tool);
    const query = defined({
      text: String(text),
      source,
      at: lineOf([...tool.path, "sql"]),
      maxRows,
      one: one || undefined,
    });
    return { query, tables };
  },
  hints: () => ({ readOnlyHint: true }),
  emit: ({ action }) => [block(action.query)],
  explain({ name, action: { query, tables } }, lines) {
    const at = lines.at(["tools", name, "sql"]);
    const asks = `asks ${query.source ? `the source ${query.source}` : "the store"} a query, which cannot write`;
    return [
      { text: asks, at },
      ...tables.map((table) => ({ text: `reads the table ${table}, which no rule filters`, at })),
    ];
  },
  breaks: ({ query: was }, { query: now }) =>
    now.maxRows < was.maxRows ? [`It returns at most ${now.maxRows} rows (was ${was.maxRows}).`] : [],
  widens(was, now) {
    const { query, tables } = was.action as Partial<SqlOptions>;
    const [asked, words] = [now.action.query, (text = "") => text.trim().split(/\s+/).join(" ")];
    return [
      ...(DECLARED.widens?.(was, now) ?? []),
      ...(words(query?.text) === words(asked.text) && query?.source === asked.source
        ? newlyPassed([was.output ?? {}], now.output ?? {}, "output").map(
            (path) => `It now returns more of its query's rows, as ${path}.`,
          )
        : ["Its query has changed, and may show other data."]),
      ...without(now.action.tables, tables).map((table) => `It now reads the table ${table}, which no rule filters.`),
    ];
  },
};
