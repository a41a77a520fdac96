import type { Cell, Verb } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import { reachedFields, type ToolShape, toolsOfCell } from "../../policy/fields.js";
import { keysOf } from "../../policy/keys.js";
import { isSearched, VERB_POLICIES } from "../../policy/verbs.js";
import { fieldsOf, own, type Schema } from "../../schema/schema.js";

/** What a visitor may do with one record. Each schema has just the fields that they may read or write. */
export interface Rights {
  readonly record: RecordDefinition;
  readonly read?: Schema;
  /** The fields whose secrets a tool would give to the roles in their `revealTo`. */
  readonly revealable: readonly string[];
  readonly create?: Schema;
  readonly update?: Schema;
  /** A search goes through all searchable text, so it is only for those who may read all of that. */
  readonly canSearch: boolean;
  readonly canDelete: boolean;
  readonly hasBin: boolean;
}

/** Whoever holds `cells` gets what the spec's tools would give them, field by field. The owner needs none. */
export function rightsOf(tools: readonly ToolShape[], record: RecordDefinition, cells?: ReadonlySet<Cell>): Rights {
  const toolsOf = (verb: Verb): ToolShape[] =>
    cells && !cells.has(`${verb}:${record.name}`) ? [] : toolsOfCell(tools, verb, record.name);
  // The rows of a `table:` record are its extension's, and the table may be a view.
  const isFree = (verb: Verb): boolean => !cells && (verb === "read" || !record.table);
  const may = (verb: Verb): boolean => isFree(verb) || toolsOf(verb).length > 0;
  const part = (verb: Verb, isWanted: (name: string, field: Schema) => unknown): Schema | undefined => {
    const reached = toolsOf(verb).flatMap((tool) => reachedFields(tool, record));
    const fields = fieldsOf(record.fields).filter(
      ([name, field]) => isWanted(name, field) && (isFree(verb) || reached.includes(name)),
    );
    return may(verb) ? { ...record.fields, properties: Object.fromEntries(fields) } : undefined;
  };

  const read = part("read", () => true);
  const isRead = (name: string): boolean => own(read?.properties, name) !== undefined;
  const searched = fieldsOf(record.fields).filter(([, field]) => isSearched(field));
  return {
    record,
    read,
    revealable: toolsOf("read").flatMap((tool) =>
      VERB_POLICIES[tool.verb].reveals ? reachedFields(tool, record) : [],
    ),
    create: part("create", (_, field) => !field.readOnly),
    update:
      read &&
      part(
        "update",
        (name, field) => !field.readOnly && !field.immutable && !keysOf(record).includes(name) && isRead(name),
      ),
    canSearch: searched.length > 0 && searched.every(([name]) => isRead(name)),
    canDelete: may("delete"),
    hasBin: Boolean(read && may("delete") && record.softDelete),
  };
}
