import type { Schema } from "../../runtime/schema/schema.js";
import { type Field, isScalarType, isSingleText } from "../language/field.js";
import type { DraftRecord } from "../language/record.js";
import { type DraftTool, pageOf, writtenFields } from "../language/tool.js";
import type { FilterSpec } from "../language/tool-spec.js";
import { defined } from "./defined.js";
import { description } from "./description.js";
import {
  DEFAULT_MAX_LENGTH,
  fieldSchema,
  LONGEST_ID,
  loosened,
  mayBeLeftOut,
  objectOf,
  objectSchema,
  type Property,
} from "./field-schema.js";

const QUERY: Schema = { type: "string", maxLength: 1000 };
const CURSOR = optional("cursor", { type: "string", maxLength: 4096, emptyIsAbsent: true });
const OFFSET: Property = { name: "offset", schema: { type: "integer", minimum: 0, default: 0 }, required: true };

export function inputSchema(tool: DraftTool): Schema {
  const [record] = tool.records;
  if (record) return objectOf([...typeArgument(tool), ...ownArguments(tool, record)]);
  return tool.input ? objectSchema(tool.input, "incoming") : objectOf([]);
}

export function keyName({ mixed }: DraftTool, record: DraftRecord): string {
  return mixed ? "id" : record.key.name;
}

function ownArguments(tool: DraftTool, record: DraftRecord): Property[] {
  const key = { name: keyName(tool, record), schema: idSchema(record), required: true };
  switch (tool.verb) {
    case "create":
      return writtenFields(tool, record).map(createArgument);
    case "update":
      return [key, ...updateArguments(tool, writtenFields(tool, record))];
    case "list":
      return [
        ...paging(tool),
        ...Object.entries(tool.spec.filters ?? {}).map(([name, filter]) => optional(name, filterSchema(filter, tool))),
      ];
    case "search":
      return [{ name: "query", schema: QUERY, required: true }, ...paging(tool)];
    default:
      return tool.spec.window ? [key, OFFSET] : [key];
  }
}

/** A malformed id is simply not found, so no format is enforced. */
function idSchema({ key }: DraftRecord): Schema {
  const { description } = key.spec;
  if (key.typeName === "integer") return defined({ type: "integer", description });
  return defined({ type: "string", minLength: 1, maxLength: LONGEST_ID, description });
}

function typeArgument({ mixed, verb, records }: DraftTool): Property[] {
  if (!mixed) return [];
  const schema: Schema = { type: "string", enum: records.map(({ name }) => name) };
  return [
    verb === "list" || verb === "search"
      ? optional("type", loosened(schema))
      : { name: "type", schema, required: true },
  ];
}

function createArgument(field: Field): Property {
  const { nullable: _, ...schema } = fieldSchema(field, "incoming");
  return { name: field.name, schema: mayBeLeftOut(field) ? loosened(schema) : schema, required: !field.optional };
}

function updateArguments(tool: DraftTool, fields: readonly Field[]): Property[] {
  const changes = fields.map((field) => {
    const { default: _, ...schema } = createArgument(field).schema;
    const isCleared = field.optional && field.spec.references && isSingleText(field) && !field.spec.enum;
    const told = isCleared ? { ...schema, description: description([schema.description, '"" clears it.']) } : schema;
    return optional(field.name, loosened(told));
  });
  if (!tool.spec.clearable) return changes;
  const names = fields.filter((field) => field.optional).map(({ name }) => name);
  const items: Schema = { type: "string", enum: names };
  return [
    ...changes,
    optional("clear", { type: "array", items, maxItems: names.length, description: "Fields to unset." }),
  ];
}

function paging(tool: DraftTool): Property[] {
  const page = pageOf(tool);
  const schema: Schema = { type: "integer", minimum: 1, maximum: page.max, default: page.default };
  return [{ name: "limit", schema, required: true }, CURSOR];
}

function filterSchema(filter: FilterSpec, tool: DraftTool): Schema {
  return defined({ ...filterValues(filter, tool), description: filter.description, emptyIsAbsent: true });
}

function filterValues(filter: FilterSpec, { records }: DraftTool): Schema {
  if (filter.matches) return QUERY;
  if (filter.choices) return { type: "string", enum: Object.keys(filter.choices), default: filter.default };
  const name = filter.equals ?? filter.atLeast ?? filter.atMost ?? "";
  const fields = records.flatMap((record) => record.columns.get(name) ?? []);
  const [{ typeName, spec } = { typeName: undefined, spec: {} }] = fields;
  const type = isScalarType(typeName) ? typeName : undefined;
  if (fields.every((field) => field.spec.enum))
    return { type, enum: [...new Set(fields.flatMap((field) => field.spec.enum ?? []))] };
  if (type !== "string") return { type };
  const maxLength = Math.max(...fields.map((field) => field.spec.maxLength ?? DEFAULT_MAX_LENGTH));
  return { type, maxLength, format: spec.references ? undefined : spec.format };
}

/** An argument with a default counts as required, since the runtime fills it in before it validates. */
function optional(name: string, schema: Schema): Property {
  return { name, schema, required: schema.default !== undefined };
}
