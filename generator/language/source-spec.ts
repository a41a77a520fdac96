import type { Static } from "typebox";
import type { Setting } from "../../runtime/definition/source.js";
import { defined } from "../model/defined.js";
import type { TextForm } from "./building-blocks.js";
import { flag, keys, oneOf, PROSE, text } from "./building-blocks.js";
import { readOperand } from "./operand.js";

export const SourceSpec = keys(
  "A database that already exists. Nothing is created or altered in it.",
  {
    kind: oneOf("Which database it is.", ["postgres", "mysql", "sqlite"]),
    url: text("Its URL, or for SQLite its file's path. Write $config.NAME to take it from a setting.", PROSE),
    readOnly: flag("No tool may write to it, so a user who can only select is enough."),
    testSchema: text(
      "A file of SQL that makes its tables for the suite. Default: they are made from the records.",
      PROSE,
    ),
  },
  ["kind", "url"],
);
export type SourceSpec = Static<typeof SourceSpec>;

const PART = '(?:"(?:[^"\\u0000]|"")+"|[^".\\u0000]+)';

export const TABLE_NAME: TextForm = {
  pattern: `^(?=[^]{1,200}$)(${PART}\\.)?${PART}$`,
  patternErrorMessage:
    'the name of a table, such as orders or sales.orders. Put a part that has a . or a " in double quotes',
};

export function tableName(written: string): { readonly name: string; readonly schema?: string } {
  const parts = (written.match(new RegExp(PART, "g")) ?? []).map((part) =>
    part.replace(/^"|"$/g, "").replaceAll('""', '"'),
  );
  return defined({ name: parts.at(-1) ?? "", schema: parts.at(-2) });
}

/** The other way round. */
export function writtenName({ schema, name }: { readonly name: string; readonly schema?: string }): string {
  return [schema ?? [], name]
    .flat()
    .map((part) => (/[".]/.test(part) ? `"${part.replaceAll('"', '""')}"` : part))
    .join(".");
}

const CONFIG = "$config.";

/** Nothing for a `$word` that means nothing. */
export function readSetting(written: string): Setting | undefined {
  if (written.startsWith(CONFIG)) return { config: written.slice(CONFIG.length) };
  const operand = readOperand(written);
  return typeof operand === "string" ? operand : undefined;
}

export const settingText = (setting: Setting): string =>
  typeof setting === "string" ? setting : CONFIG + setting.config;
