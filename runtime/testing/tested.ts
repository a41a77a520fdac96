import type { Filter } from "../definition/filter.js";
import { type Cell, VERBS, type Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Paging } from "../definition/service.js";
import type { DatabaseKind } from "../definition/source.js";
import type { VerbName } from "../policy/verbs.js";
import type { Values } from "../schema/schema.js";
import { fieldsOf, own, pick, type Schema } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";
import { type ByName, mapped, object, optional, readFields, type WrittenFields } from "./oracle/fields.js";
import type { WrittenService } from "./oracle/requests.js";
import type { TestedRule, WrittenRule } from "./oracle/rules.js";
import { readRules, rulesOnRows } from "./oracle/rules.js";
import { VERB_ORACLES, type VerbOracle } from "./oracle/verbs.js";
import type { RawRow } from "./rig/rows.js";

type Names = string | readonly string[];

/** As much of a spec as the suite reads. */
export interface WrittenSpec {
  readonly server?: {
    config?: WrittenFields;
    ignoredArguments?: readonly string[];
    http?: { strictAccept?: boolean; oauth?: WrittenOAuth };
  };
  readonly sources?: ByName<TestedSource>;
  readonly services?: ByName<WrittenService>;
  readonly types?: ByName<WrittenFields>;
  readonly records?: ByName<WrittenRecord>;
  readonly tools?: ByName<WrittenTool & Partial<Record<VerbName, Names>>>;
  readonly permissions?: {
    readonly resources?: readonly string[];
    readonly claims?: WrittenFields;
    readonly rules?: ByName<WrittenRule>;
    readonly roles?: ByName<Partial<Record<Verb, Names>>>;
    readonly switches?: ByName<{ readonly guards: Names }>;
  };
}

export interface WrittenOAuth {
  readonly account?: string;
  readonly roles?: { readonly claim: string; readonly map: ByName<string> };
  readonly claims?: ByName<string>;
  readonly scopes?: ByName<readonly string[]>;
}

export interface TestedSource {
  readonly kind: DatabaseKind;
  /** The absolute path of a file of SQL that makes its tables. */
  readonly testSchema?: string;
}

interface WrittenRecord extends Partial<Record<"titleField" | "table" | "source" | "ownerField", string>> {
  readonly key?: Names;
  readonly fields: WrittenFields;
  readonly owned?: boolean;
  readonly softDelete?: unknown;
  readonly unique?: readonly (readonly string[])[];
}

export interface WrittenTool {
  readonly needs?: readonly Cell[];
  readonly external?: boolean;
  readonly window?: string;
  readonly order?: string;
  readonly orders?: readonly string[];
  readonly many?: number;
  readonly sql?: string;
  readonly source?: string;
  readonly maxRows?: number;
  readonly one?: boolean;
  readonly request?: string;
  readonly service?: string;
  readonly send?: Values;
  readonly encoding?: string;
  readonly pick?: string;
  readonly paging?: Paging;
  readonly confirm?: boolean | string | { readonly by: "console" };
  readonly input?: WrittenFields | string;
  readonly output?: WrittenFields | string;
  readonly fields?: readonly string[];
  readonly clearable?: boolean;
  readonly page?: { readonly default?: number; readonly max?: number };
  readonly filters?: ByName<Filter & { readonly default?: string }>;
}

/** A tool as its spec describes it. */
export interface TestedTool
  extends Omit<VerbOracle, "needs">,
    Pick<WrittenTool, "external" | "window" | "order" | "orders" | "filters" | "many" | "confirm" | "sql" | "maxRows">,
    Pick<WrittenTool, "request" | "service" | "send" | "encoding" | "pick" | "paging"> {
  readonly name: string;
  readonly input: Schema;
  readonly output?: Schema;
  /** Every cell that some call of it needs. */
  readonly needs: readonly Cell[];
  /** Those that its needs reach. */
  readonly records: readonly RecordDefinition[];
  /** It names a list of records, and so has the argument `type`. */
  readonly isMixed: boolean;
  /** The name of a row's id, as an argument and in results. */
  readonly key: string;
  /** That name, or the several or none that its record's table has. */
  readonly keys: readonly string[];
}

/** A generated server, and what its spec says of it. */
export interface Tested {
  readonly server: ServerDefinition;
  readonly records: readonly RecordDefinition[];
  readonly tools: readonly TestedTool[];
  readonly config: Schema;
  readonly sources: ByName<TestedSource>;
  readonly services: ByName<WrittenService>;
  readonly cells: readonly Cell[];
  readonly roles: ReadonlyMap<string, readonly Cell[]>;
  /** The cells that each switch guards. */
  readonly switches: ByName<readonly Cell[]>;
  readonly claims: Schema;
  readonly rules: readonly TestedRule[];
  readonly ignoredArguments: readonly string[];
  readonly strictAccept: boolean;
  readonly oauth?: WrittenOAuth;
}

export const IGNORED_BY_DEFAULT: readonly string[] = ["wait_for_previous", "toolCallId"];

export function testedOf(
  server: ServerDefinition,
  spec: WrittenSpec,
  records: Tested["records"] = recordsOf(server, spec),
): Tested {
  const tools = Object.keys(spec.tools ?? {}).map((name) => toolOf(name, spec, records));
  const touched = records.filter((record) => tools.some((tool) => tool.records.includes(record)));
  const asked = tools.flatMap(({ request, needs }) => (request ? needs.map((cell) => cell.replace(/^\w+:/, "")) : []));
  const {
    resources = [...new Set([...touched.map(({ name }) => name), ...asked])],
    roles = {},
    switches,
  } = spec.permissions ?? {};
  const cellsWhere = (isHeld: (verb: Verb, resource: string) => unknown): Cell[] =>
    resources.flatMap((name) => VERBS.filter((verb) => isHeld(verb, name)).map((verb): Cell => `${verb}:${name}`));
  // A caller has a role even where the spec needs none.
  const held = mapped(Object.keys(roles).length > 0 ? roles : { anyone: {} }, (role) =>
    cellsWhere((verb, name) => role[verb] === "all" || role[verb]?.includes(name)),
  );
  return {
    server,
    records,
    tools,
    config: readFields(spec.server?.config, spec.types),
    sources: spec.sources ?? {},
    services: spec.services ?? {},
    cells: cellsWhere(() => true),
    roles: new Map(Object.entries(held)),
    switches: mapped(switches, ({ guards }) =>
      cellsWhere((verb, name) => [guards].flat().some((guard) => guard === verb || guard === `${verb}:${name}`)),
    ),
    claims: readFields(spec.permissions?.claims, spec.types),
    rules: readRules(spec.permissions?.rules),
    ignoredArguments: spec.server?.ignoredArguments ?? IGNORED_BY_DEFAULT,
    strictAccept: spec.server?.http?.strictAccept ?? false,
    oauth: spec.server?.http?.oauth,
  };
}

/** Generated code gives only a record's hook, which is code, and the indexes that lay its table out. */
function recordsOf(server: ServerDefinition, { records = {}, types, sources }: WrittenSpec): RecordDefinition[] {
  return Object.entries(records).map(
    ([name, { key: given = "id", titleField = "title", table, source, ownerField, ...written }]) => {
      const { hooks, indexes, matched } = server.records.find((record) => record.name === name) ?? {};
      const fields = readFields(written.fields, types);
      const keys = table && given === "none" && !own(fields.properties, given) ? [] : [given].flat();
      const [tableName = "", schema] = (table?.match(/"([^"]|"")+"|[^.]+/g) ?? [])
        .map((part) => part.replace(/^"|"$/g, "").replaceAll('""', '"'))
        .reverse();
      // Only PostgreSQL has schemas inside the one database that the suite is given.
      const { kind = "postgres", testSchema } = own(sources, source ?? "") ?? {};
      const isFlattened = schema !== undefined && kind !== "postgres" && !testSchema;
      const place = isFlattened ? { name: `${schema}.${tableName}` } : { name: tableName, schema };
      return {
        ...{ name, key: keys[0] ?? "id", keys: keys.length === 1 ? undefined : keys, fields, hooks, indexes, matched },
        unique: [
          ...fieldsOf(fields).flatMap(([each, field]) => ("unique" in field ? [[each]] : [])),
          ...(written.unique ?? []),
        ],
        titleField: own(fields.properties, titleField)?.type === "string" ? titleField : undefined,
        owned: written.owned || ownerField !== undefined,
        softDelete: written.softDelete ? {} : undefined,
        table: table === undefined ? undefined : { ...place, source, ownerField },
      };
    },
  );
}

function toolOf(name: string, { tools, types }: WrittenSpec, all: readonly RecordDefinition[]): TestedTool {
  const written = own(tools, name) ?? {};
  const verb = Object.keys(written).find((key) => own(VERB_ORACLES, key)) as VerbName;
  const [oracle, named] = [VERB_ORACLES[verb], [written[verb] ?? []].flat()];
  const needs =
    oracle.needs?.(written, all) ?? written.needs ?? named.map((record) => `${oracle.cell}:${record}` as Cell);
  const records = all.filter((record) => needs.some((cell) => cell.endsWith(`:${record.name}`)));
  const [record, isMixed] = [records[0] as RecordDefinition, Array.isArray(written[verb])];
  const { input, output } = written;
  const key = isMixed ? "id" : (record?.key ?? "id");
  const keys = (!isMixed && record?.keys) || [key];
  const tool = { ...written, ...oracle, name, needs, records, isMixed, key, keys };
  const signature = oracle.signature?.({ ...tool, record });
  if (!signature) {
    const stated = {
      input: readFields(input, types),
      output: output === undefined ? undefined : readFields(output, types),
    };
    return { ...tool, ...stated, ...oracle.around?.(written, stated) };
  }

  const idOf = (each: string): Schema =>
    own(record.fields.properties, isMixed ? record.key : each)?.type === "integer"
      ? { type: "integer" }
      : { type: "string", minLength: 1, maxLength: 255 };
  const type: Schema = { type: "string", enum: named };
  const naming = {
    ...(isMixed && { type: tool.takesKey ? type : optional(type) }),
    ...(tool.takesKey && Object.fromEntries(keys.map((each) => [each, idOf(each)]))),
  };
  const required = [...(tool.takesKey ? Object.keys(naming) : []), ...(signature.input.required ?? [])];
  return {
    ...tool,
    ...signature,
    output: signature.output,
    input: object({ ...naming, ...signature.input.properties }, required),
  };
}

/** The arguments of one call, or of each item of a tool that takes many. */
export function oneInput({ many, input }: TestedTool): Schema {
  return (many && input.properties?.items?.items) || input;
}

export function isWriting({ needs }: TestedTool): boolean {
  return needs.some((cell) => !cell.startsWith("read:"));
}

export function isListing({ returns }: TestedTool): boolean {
  return returns === "items" || returns === "hits";
}

/** Whether a field at any depth has the annotation. */
export function has(schema: Schema | undefined, annotation: keyof Schema): boolean {
  return schema !== undefined && allFields(schema).some((field) => field[annotation] !== undefined);
}

/** Whether one of the tool's records has the annotation. */
export function touches(tool: TestedTool, annotation: keyof Schema): boolean {
  return tool.records.some(({ fields }) => has(fields, annotation));
}

/** Whether the spec has a rule, `from`, `unique`, `onDelete` or a table of someone else's that may refuse one of the tool's valid writes. */
export function isConstrained({ rules, records: all }: Tested, { records }: TestedTool): boolean {
  const isReferred = (name: string): boolean =>
    all.some(({ fields }) => fieldsOf(fields).some(([, { onDelete, references }]) => onDelete && references === name));
  return records.some(
    ({ name, unique, fields, table }) =>
      table ||
      rulesOnRows(rules, name, ...VERBS).length > 0 ||
      unique?.length ||
      has(fields, "from") ||
      isReferred(name),
  );
}

export function writesToSource({ needs, records }: TestedTool): boolean {
  return records.some(
    ({ name, table }) => table?.source && needs.some((cell) => cell.endsWith(`:${name}`) && !cell.startsWith("read:")),
  );
}

/** The arguments by which a tool comes to a row, which are also how its result names one. */
export function naming({ keys, isMixed }: Pick<TestedTool, "keys" | "isMixed">, { id, values }: RawRow): Values {
  return isMixed ? { id } : pick(values, keys);
}

/** The id of the row that these arguments or this result name. */
export function idNamed({ keys }: Pick<TestedTool, "keys">, values: Values): unknown {
  const parts = keys.map((name) => own(values, name));
  return parts.length === 1 ? parts[0] : JSON.stringify(parts);
}
