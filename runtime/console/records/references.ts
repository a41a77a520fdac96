import { ToolError } from "../../base/tool-error.js";
import { fieldsOf, own, type Schema, type Values } from "../../schema/schema.js";
import type { VisitorRecords } from "./visitor-records.js";

/** For each record that is referred to, the titles of its rows by their ids. One that is gone has none. */
export type Titles = ReadonlyMap<string, ReadonlyMap<string, string>>;

const MOST_CHOICES = 500;
const MOST_LINKS = 10;

function readableReferences(records: VisitorRecords, schema: Schema): [field: string, target: string][] {
  const readable = records.rights.flatMap(({ record, read }) => (read ? record.name : []));
  return fieldsOf(schema).flatMap(([name, { references = "" }]) =>
    readable.includes(references) ? [[name, references]] : [],
  );
}

/** A record with too many rows to choose from is left out, and its id is then typed. */
export async function referenceChoices(records: VisitorRecords, schema: Schema): Promise<Titles> {
  const choices = new Map<string, Map<string, string>>();
  for (const [, target] of readableReferences(records, schema)) {
    const page = await records.for("list", `read:${target}`).list([target], { limit: MOST_CHOICES });
    const shown = page.items.map((row) => records.visible(records.require(target), row));
    const sorted = shown.sort((a, b) => a.title.localeCompare(b.title));
    if (!page.nextCursor) choices.set(target, new Map(sorted.map(({ id, title }) => [id, title])));
  }
  return choices;
}

export async function referenceTitles(records: VisitorRecords, schema: Schema, values: Values): Promise<Titles> {
  const titles = new Map<string, Map<string, string>>();
  for (const [name, target] of readableReferences(records, schema)) {
    const known = titles.get(target) ?? new Map<string, string>();
    titles.set(target, known);
    for (const id of [own(values, name) ?? []].flat().slice(0, MOST_LINKS).map(String)) {
      try {
        const row = await records.for("read", `read:${target}`).read(target, id);
        known.set(id, records.visible(records.require(target), row).title);
      } catch (error) {
        if (!(error instanceof ToolError && error.code === "not_found")) throw error;
        known.set(id, "");
      }
    }
  }
  return titles;
}
