import type { ErrorCode } from "../../base/tool-error.js";
import type { Cell, Verb } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { VerbName } from "../../policy/verbs.js";
import { own, type Schema } from "../../schema/schema.js";
import type { TestedTool, WrittenTool } from "../tested.js";
import type { Attempt } from "../trial.js";
import { type ByName, LONGEST_TEXT, mapped, object, optional } from "./fields.js";
import { comparedField } from "./listing.js";
import { type Check, expectCreate, expectDelete, expectPage, expectRead, expectUpdate } from "./model.js";

/** A tool as it is written, with its records looked up. `record` is the first of them. */
type Named = WrittenTool &
  Pick<TestedTool, "records" | "isMixed" | "key" | "keys"> & { readonly record: RecordDefinition };

/** All that the suite expects of one verb. */
export interface VerbOracle {
  /** The cell that it needs of each record that it names. Without one, a tool states its `needs`. */
  readonly cell?: Verb;
  /** It acts on the one row that its arguments name. */
  readonly takesKey?: boolean;
  readonly returns?: "id" | "row" | "items" | "hits";
  /** Its result has the secrets that `revealTo` gives to the caller's role. */
  readonly reveals?: boolean;
  /** It runs the spec's own code, which sees the config and may refuse any call. */
  readonly isHandWritten?: boolean;
  /** How valid arguments may be refused. A reference, a mask or cleaned HTML can make a write invalid. */
  readonly refusals?: readonly ErrorCode[];
  /** Its arguments beside `type` and the key, and its result. Without this, a tool states them. */
  signature?(tool: Named): Pick<TestedTool, "input" | "output" | "filters">;
  /** For a verb whose tools state them: the cells and the schemas that it makes of what they state. */
  needs?(tool: WrittenTool, records: readonly RecordDefinition[]): readonly Cell[];
  around?(
    tool: WrittenTool,
    stated: Pick<TestedTool, "input" | "output">,
  ): Partial<Pick<TestedTool, "input" | "output" | "external">>;
  /** Says, before an allowed call is sent, just what must come of it. */
  expects?(call: Attempt): Check | Promise<Check>;
}

const TEXT: Schema = { type: "string" };
const CURSOR: Schema = { type: "string", maxLength: 4096, emptyIsAbsent: true };
const QUERY: Schema = { type: "string", maxLength: 1000 };
const TIME: Schema = { type: "string", format: "date-time", maxLength: LONGEST_TEXT };

export const VERB_ORACLES: Readonly<Record<VerbName, VerbOracle>> = {
  create: {
    cell: "create",
    returns: "id",
    refusals: ["invalid_arguments", "conflict"],
    signature(tool) {
      const { table, fields, keys, key } = tool.record;
      const isMade = table && !keys && (table.source || own(fields.properties, key)?.type === "integer");
      const [items, id] = [
        object(
          writable(tool),
          fields.required?.filter((name) => !isMade || name !== key),
        ),
        idOf(tool),
      ];
      if (!tool.many) return { input: items, output: object(id) };
      return {
        input: object({ items: { type: "array", items, minItems: 1, maxItems: tool.many } }, ["items"]),
        output: object({ ids: { type: "array", items: keys ? object(id) : id[key] } }),
      };
    },
    expects: expectCreate,
  },
  update: {
    cell: "update",
    takesKey: true,
    returns: "id",
    refusals: ["invalid_arguments", "not_found"],
    signature(tool) {
      const fields = those(writable(tool), ({ immutable }, name) => !immutable && !tool.keys.includes(name));
      const names = Object.keys(fields).filter((name) => !tool.record.fields.required?.includes(name));
      const clear: Schema = { type: "array", items: { ...TEXT, enum: names }, maxItems: names.length };
      const changes = mapped(fields, (field) => optional({ ...field, default: undefined }));
      return { input: object({ ...changes, ...(tool.clearable && { clear }) }), output: object(idOf(tool)) };
    },
    expects: expectUpdate,
  },
  delete: {
    cell: "delete",
    takesKey: true,
    returns: "id",
    refusals: ["not_found"],
    signature: (tool) => ({ input: {}, output: object(idOf(tool)) }),
    expects: expectDelete,
  },
  read: {
    cell: "read",
    takesKey: true,
    returns: "row",
    reveals: true,
    refusals: ["not_found"],
    signature({ records, record, isMixed, fields, window }) {
      const row = (each: RecordDefinition): Schema =>
        object(
          those(
            columnsOf(each),
            (_, name) => (each.keys ?? [each.key]).includes(name) || (fields?.includes(name) ?? true),
          ),
        );
      return {
        input: object(window ? { offset: { type: "integer", minimum: 0, default: 0 } } : {}),
        output: isMixed ? { anyOf: records.map((each) => object({ ...tagOf(each), item: row(each) })) } : row(record),
      };
    },
    expects: expectRead,
  },
  list: {
    cell: "read",
    returns: "items",
    signature(tool) {
      const { records, record, isMixed, filters } = tool;
      const tagged = (each: RecordDefinition): Schema => {
        const shown = those(columnsOf(each), ({ summary }, name) => summary || /^(created|updated)At$/.test(name));
        return object({ ...shown, ...tagOf(each), ...idOf(tool, each), ...titleOf([each]) });
      };
      const item = object(
        those(columnsOf(record), ({ summary }, name) => summary || (record.keys ?? [record.key]).includes(name)),
      );
      const narrowing = mapped(filters, (filter): Schema => {
        const values = valuesOf(filter, records);
        return { ...("in" in filter ? { type: "array", items: values, maxItems: 100 } : values), emptyIsAbsent: true };
      });
      if (tool.orders) narrowing.order = optional({ ...TEXT, enum: tool.orders });
      return { ...paged(tool, object(narrowing), isMixed ? { anyOf: records.map(tagged) } : item), filters };
    },
    expects: expectPage,
  },
  search: {
    cell: "read",
    returns: "hits",
    signature(tool) {
      const hit = object({
        ...(tool.isMixed && { type: TEXT }),
        ...idOf(tool),
        ...titleOf(tool.records),
        snippet: TEXT,
      });
      return { ...paged(tool, object({ query: QUERY }, ["query"]), hit), filters: { query: { matches: true } } };
    },
    expects: expectPage,
  },
  handler: { isHandWritten: true, reveals: true },

  request: {
    reveals: true,
    refusals: ["invalid_arguments"],
    around: ({ paging }, { input, output }) => ({
      external: true,
      ...(paging && {
        input: object({ ...input.properties, cursor: CURSOR }, input.required),
        output: object({ ...output?.properties, nextCursor: TEXT }, output?.required),
      }),
    }),
  },

  sql: {
    reveals: true,
    refusals: ["not_found", "invalid_arguments"],
    needs({ sql = "", needs = [] }, records) {
      const code = sql.replace(/'([^']|'')*'|--.*|\/\*[\s\S]*?\*\//g, "");
      const named = records.filter(({ name }) => code.includes(`{${name}}`));
      return [...new Set([...needs, ...named.map(({ name }): Cell => `read:${name}`)])];
    },
    around: ({ one }, { output }) =>
      one ? {} : { output: object({ items: { type: "array", items: output }, truncated: { type: "boolean" } }) },
  },
};

function those(fields: ByName<Schema>, isKept: (field: Schema, name: string) => unknown): ByName<Schema> {
  return Object.fromEntries(Object.entries(fields).filter(([name, field]) => isKept(field, name)));
}

function columnsOf({ key, keys, fields, table }: RecordDefinition): ByName<Schema> {
  return {
    ...(!keys && { [key]: { ...TEXT, maxLength: LONGEST_TEXT } }),
    ...fields.properties,
    ...(!table && { createdAt: TIME, updatedAt: TIME }),
  };
}

function writable({ record, fields: chosen }: Named): ByName<Schema> {
  const isChosen = (name: string): boolean => name !== record.table?.ownerField && (chosen?.includes(name) ?? true);
  return those(record.fields.properties ?? {}, ({ readOnly }, name) => !readOnly && isChosen(name));
}

function idOf(tool: Named, record = tool.record): ByName<Schema> {
  return Object.fromEntries(
    tool.keys.map((name) => [name, { type: own(columnsOf(record), tool.isMixed ? record.key : name)?.type }]),
  );
}

function tagOf({ name }: RecordDefinition): ByName<Schema> {
  return { type: { ...TEXT, const: name, enum: [name] } };
}

function titleOf(records: readonly RecordDefinition[]): ByName<Schema> {
  const clips = records.flatMap(({ fields, titleField = "" }) => own(fields.properties, titleField)?.clip ?? []);
  return { title: clips.length > 0 ? { ...TEXT, clip: Math.min(...clips) } : TEXT };
}

function paged({ page }: Named, { properties, required }: Schema, items: Schema): { input: Schema; output: Schema } {
  const maximum = page?.max ?? Math.max(100, page?.default ?? 0);
  const limit: Schema = { type: "integer", minimum: 1, maximum, default: page?.default ?? Math.min(20, maximum) };
  return {
    input: object({ ...properties, limit, cursor: CURSOR }, required),
    output: object({ items: { type: "array", items }, nextCursor: TEXT }),
  };
}

/** What a filter takes: any value of its field's type, or of the fields' enums. */
function valuesOf(filter: NonNullable<Named["filters"]>[string], records: readonly RecordDefinition[]): Schema {
  if ("matches" in filter) return QUERY;
  if ("choices" in filter) return { ...TEXT, enum: Object.keys(filter.choices), default: filter.default };
  const fields = records.map((record) => own(columnsOf(record), comparedField(filter)) ?? {});
  const { type, format } = fields[0] ?? {};
  if (fields.every((field) => field.enum)) return { type, enum: fields.flatMap((field) => field.enum ?? []) };
  const longest = fields.map(({ maxLength = LONGEST_TEXT, references }) =>
    references && maxLength === 255 ? LONGEST_TEXT : maxLength,
  );
  return type === "string" ? { type, format, maxLength: Math.max(...longest) } : { type };
}
