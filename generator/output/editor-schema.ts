import { Spec } from "../language/spec.js";

export const EDITOR_SCHEMA_FILE = "spec.schema.json";

interface Section {
  readonly type?: string;
  readonly properties?: Readonly<Record<string, Section>>;
  readonly required?: readonly string[];
  readonly minProperties?: number;
}

/** The JSON Schema of one file of a spec, as text. */
export function editorSchema(): string {
  const { properties = {}, required: _, ...whole } = Spec as Section;
  const sections = Object.entries(properties).map(([name, section]) => [name, partOf(section)]);
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Toolwright spec",
    ...whole,
    type: ["object", "null"],
    properties: Object.fromEntries(sections),
  };
  return `${JSON.stringify(schema)}\n`;
}

/** An editor sees one file at a time, and any entry of a section, or all of them, may be in another. */
function partOf(section: Section): object {
  const { required: _required, minProperties: _fewest, ...part } = section;
  return section.type === "object" ? { ...part, type: ["object", "null"] } : section;
}
