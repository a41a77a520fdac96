import { Ajv } from "ajv";
import formats from "ajv-formats";
import { ToolError } from "toolwright/runtime";
import { KINDS, type Vault } from "../kinds.js";

export const FORMAT = "novara-export";
export const VERSION = 1;

export interface ExportedItem {
  readonly type: keyof Vault;
  readonly id: string;
  readonly createdAt: string;
  readonly updatedAt: string;
  /** Set for an item in the recycle bin. */
  readonly deletedAt?: string;
  /** The paths of the values that the owner hid from AI clients. */
  readonly hidden?: readonly string[];
  /** Held to its record's rules when it is stored. */
  readonly fields: Record<string, unknown>;
}

const TIME = { type: "string", format: "date-time" };

/** With its offset, and one that JavaScript can read, which a leap second is not. */
const isTime = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d[T ].+(Z|[+-]\d\d:?\d\d)$/i.test(text) && !Number.isNaN(Date.parse(text));

const SCHEMA = {
  type: "object",
  required: ["items"],
  properties: {
    items: {
      type: "array",
      items: {
        type: "object",
        required: ["type", "id", "createdAt", "updatedAt", "fields"],
        additionalProperties: false,
        properties: {
          type: { enum: ["group", ...KINDS] },
          id: { type: "string", format: "uuid", maxLength: 36 },
          createdAt: TIME,
          updatedAt: TIME,
          deletedAt: TIME,
          hidden: { type: "array", items: { type: "string" } },
          fields: { type: "object" },
        },
      },
    },
  },
};

export function parseExport(text: string, file: string): ExportedItem[] {
  const refusal = (why: string) => new ToolError("invalid_arguments", `${file} ${why}. Nothing was imported.`);
  let content: { format?: unknown; version?: unknown } | null;
  try {
    content = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, which holds secrets.
    const position = /position (\d+)/.exec(String(error))?.[1];
    throw refusal(
      `is not whole, valid JSON${position ? ` (line ${text.slice(0, Number(position)).split("\n").length})` : ""}`,
    );
  }
  if (content?.format !== FORMAT) throw refusal("was not written by `novara export`");
  if (Number(content.version) > VERSION) throw refusal("is from a newer Novara. Upgrade this one");
  const ajv = formats.default(new Ajv(), ["uuid"]).addFormat("date-time", isTime);
  if (ajv.validate<{ items: ExportedItem[] }>(SCHEMA, content)) return content.items;
  throw refusal(`is damaged: ${ajv.errorsText(ajv.errors, { dataVar: "" })}`);
}
