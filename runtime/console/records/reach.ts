import type { Account } from "../../access/accounts.js";
import { cellsOf } from "../../access/roles.js";
import type { RecordPages } from "../../definition/console.js";
import type { Cell, Verb } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { Tool } from "../../definition/tool.js";
import { hasSearchableText } from "../../guards/search-texts.js";
import type { Host } from "../../host/host.js";
import { fieldsOf, own, type Schema } from "../../schema/schema.js";
import { ToolError } from "../../tool-error.js";
import { isVerb } from "../../verbs/verbs.js";

/** What a visitor may do with one record. Each schema has just the fields that they may read or write. */
export interface Reach {
  readonly record: RecordDefinition;
  readonly read?: Schema;
  /** The fields that a `read` tool gives. Only there does `revealTo` hold. */
  readonly revealable: readonly string[];
  readonly create?: Schema;
  readonly update?: Schema;
  /** A search goes through all searchable text, so it is only for those who may read all of that. */
  readonly canSearch: boolean;
  readonly canDelete: boolean;
  readonly hasBin: boolean;
}

export function reachableRecords(host: Host, account: Account | undefined): Reach[] {
  const { records, extension, catalogue } = host.server;
  return (
    records
      .filter(({ name }) => own(extension?.console?.records, name) !== false)
      // Only the pipe's clients store rows under the owner's name.
      .filter(({ owned }) => account || !owned || catalogue.pipe)
      .map((record) => reachOf(host, account, record))
      .filter(({ read, create }) => read ?? create)
  );
}

export function requireReach<Need extends keyof Reach>(
  host: Host,
  account: Account | undefined,
  name: string,
  need?: Need,
): Reach & Required<Pick<Reach, Need>> {
  const reach = reachableRecords(host, account).find(({ record }) => record.name === name);
  if (reach && (need === undefined || reach[need])) return reach as Reach & Required<Pick<Reach, Need>>;
  if (!host.records.has(name)) throw new ToolError("not_found", "There is nothing at this path.");
  throw new ToolError("forbidden", "Your role does not allow this.");
}

/**
 * An account gets what the spec's verb tools would give its role, field by field. A hand-written handler may have
 * rules of its own, which a form would pass by, so it gives nothing.
 */
function reachOf({ server }: Host, account: Account | undefined, record: RecordDefinition): Reach {
  const toolsOf = (verb: Verb): Tool[] => {
    const cell: Cell = `${verb}:${record.name}`;
    if (account && !cellsOf(server.policy, account.role).has(cell)) return [];
    const needing = ({ needs = [], needsByType }: Tool) =>
      needs.includes(cell) || own(needsByType, record.name) === cell;
    return server.tools.filter((tool) => isVerb(tool.handler) && needing(tool));
  };
  // The rows of a `table:` record are its extension's, and the table may be a view.
  const isFree = (verb: Verb): boolean => !account && (verb === "read" || !record.table);
  const part = (verb: Verb, isWanted: (name: string, field: Schema) => boolean): Schema | undefined => {
    const tools = toolsOf(verb);
    const named = tools.flatMap(({ input, output }) => namesIn(verb === "read" ? output : input, record.name));
    // The snippets of a search tool show what is searchable.
    const isSearched = (field: Schema) => verb === "read" && named.includes("snippet") && isSearchable(field);
    const fields = fieldsOf(record.fields).filter(
      ([name, field]) => isWanted(name, field) && (isFree(verb) || named.includes(name) || isSearched(field)),
    );
    return isFree(verb) || tools.length > 0 ? { ...record.fields, properties: Object.fromEntries(fields) } : undefined;
  };

  const read = part("read", () => true);
  const searchable = fieldsOf(record.fields).filter(([, field]) => isSearchable(field));
  const canDelete = isFree("delete") || toolsOf("delete").length > 0;
  const isChangeable = (name: string, field: Schema): boolean =>
    !field.readOnly && !field.immutable && name !== record.key && own(read?.properties, name) !== undefined;
  return {
    record,
    read,
    revealable: toolsOf("read").flatMap(({ output }) =>
      own(output?.properties, "nextCursor") ? [] : namesIn(output, record.name),
    ),
    create: part("create", (_, field) => !field.readOnly),
    update: read && part("update", isChangeable),
    canSearch: searchable.length > 0 && searchable.every(([name]) => own(read?.properties, name)),
    canDelete,
    hasBin: Boolean(read && canDelete && record.softDelete),
  };
}

function isSearchable(field: Schema): boolean {
  return field.searchable ?? hasSearchableText(field);
}

/** The names of a record's fields that a tool takes or gives: at the top, in `items`, or in the record's own `item`. */
function namesIn(schema: Schema | undefined, record: string): string[] {
  if (!schema) return [];
  const { type, item, items } = schema.properties ?? {};
  if (type?.const !== undefined && type.const !== record) return [];
  const inner = [...(schema.anyOf ?? []), item, items?.items];
  return [...Object.keys(schema.properties ?? {}), ...inner.flatMap((each) => namesIn(each, record))];
}

export function customPages({ server }: Host, { name }: RecordDefinition): RecordPages {
  return own(server.extension?.console?.records, name) || {};
}

export function listPathOf(host: Host, record: RecordDefinition): string {
  return customPages(host, record).listAt ?? `/records/${record.name}`;
}

export function iconOf(host: Host, record: RecordDefinition): string {
  return customPages(host, record).icon ?? "file";
}
