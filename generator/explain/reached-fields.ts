import type { Schema } from "../../runtime/schema/schema.js";
import type { RecordModel } from "../model/model.js";
import type { Call } from "./calls.js";

/** The names of the record's own fields that a call returns, or that it sets. */
export function reachedFields({ tool, type }: Call, { fields, titleField }: RecordModel): string[] {
  const { action, input, output = {} } = tool;
  const those = (test: (name: string, field: Schema) => unknown): string[] =>
    Object.entries(fields.properties ?? {}).flatMap(([name, field]) => (test(name, field) ? name : []));
  const has = (schema: Schema | undefined, name: string): boolean => Object.hasOwn(schema?.properties ?? {}, name);

  switch (action.verb) {
    case "create":
    case "update":
      return those((name) => has(input, name));
    case "read": {
      const variant = output.anyOf?.find(({ properties }) => properties?.type?.const === type);
      return those((name) => has(variant?.properties?.item ?? output, name));
    }
    case "list":
      return those((name, { summary }) => summary || (type !== undefined && name === titleField));
    case "search":
      return those((name, field) => name === titleField || isSearched(field));
    default:
      return [];
  }
}

function isSearched({ searchable, secret, items, properties }: Schema): boolean {
  if (secret === true) return false;
  return searchable ?? Object.values(items?.properties ?? properties ?? {}).some(isSearched);
}
