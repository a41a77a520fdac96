import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import {
  CELL,
  count,
  DURATION,
  either,
  flag,
  keys,
  MODULE,
  NAME,
  named,
  PROSE,
  scalar,
  setOf,
  text,
} from "./building-blocks.js";
import { ANY_FIELD_NAME, fieldsSpec } from "./field-spec.js";

export const TOOL_VERBS = ["create", "update", "delete", "read", "list", "search", "handler"] as const;
export type ToolVerb = (typeof TOOL_VERBS)[number];

export const COMPARISONS = ["equals", "atLeast", "atMost"] as const;

const FilterSpec = keys("An argument that narrows the list.", {
  description: text("Tells the model what the argument selects."),
  equals: text("Selects rows where this field equals the argument."),
  atLeast: text("Selects rows where this field is the argument or more."),
  atMost: text("Selects rows where this field is the argument or less."),
  matches: Type.Unsafe<true>({ enum: [true], description: "Selects rows whose searchable text holds the argument." }),
  choices: named(
    "The argument's values, each with the rows that it selects.",
    { pattern: "^[^_\\s].{0,59}$", patternErrorMessage: "up to 60 characters, with no _ or space at the start" },
    named("The value that each of these fields must have. {} selects every row.", NAME, scalar("The field's value.")),
    { minProperties: 1 },
  ),
  default: text("The choice when the argument is left out."),
});
export type FilterSpec = Static<typeof FilterSpec>;

function subject(does: string): Type.TUnsafe<string | readonly string[]> {
  const several = setOf("Several records.", text("A record."), 1);
  return either(`${does} this record. With a list of records, the tool has a type argument.`, Type.String(), several);
}

export const ToolSpec = keys(
  "A tool: a description and one verb.",
  {
    description: text("Tells the model what the tool does.", PROSE),
    title: text("What a client shows to people in place of the name.", PROSE),
    create: text("Creates a row of this record."),
    update: text("Changes a row of this record."),
    delete: subject("Deletes a row of"),
    read: subject("Reads a row of"),
    list: subject("Lists the rows of"),
    search: subject("Searches the rows of"),
    handler: text("The file that implements the tool. It is written once, as a typed stub.", MODULE),
    fields: setOf("The fields that create or update takes, or that read returns. Default: all.", text("A field.")),
    clearable: flag("Gives update an argument clear, a list of optional fields to unset."),
    window: text("Gives read an argument offset, into this field."),
    order: text("The field that sorts a list, with - before it for descending order. Default: -createdAt."),
    page: keys("The size of a page of a list or search.", {
      default: count("The size when no limit is given. Default: 20.", 1, 1000),
      max: count("The highest limit. Default: 100.", 1, 1000),
    }),
    filters: named("The arguments that narrow a list, by name.", NAME, FilterSpec),
    input: fieldsSpec("A handler's arguments, as fields.", 0, ANY_FIELD_NAME),
    output: fieldsSpec(
      "A handler's result, as fields. Without it, the handler returns MCP content blocks.",
      0,
      ANY_FIELD_NAME,
    ),
    needs: setOf("The cells that a caller of a handler must hold, if only [].", text("Such as read:ticket.", CELL)),
    external: flag("The handler calls other services: it gets context.fetch, and runs outside any transaction."),
    hints: keys("Overrides the hints that follow from a handler's needs.", {
      readOnlyHint: flag("The tool changes nothing."),
      destructiveHint: flag("The tool may overwrite or delete."),
      idempotentHint: flag("Repeating a call changes nothing more."),
      openWorldHint: flag("The tool reaches beyond the server."),
    }),
    target: text("The argument of a handler that names the call's target in the audit log."),
    timeout: text("The time limit of a call. Default: the server's.", DURATION),
  },
  ["description"],
);
export type ToolSpec = Static<typeof ToolSpec>;
