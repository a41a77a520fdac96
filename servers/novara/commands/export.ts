import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { type Command, type Records, type Stored, ToolError } from "toolwright/runtime";
import { everyRow } from "../every-row.js";
import { KINDS, type Vault } from "../kinds.js";
import { type ExportedItem, FORMAT, VERSION } from "./export-format.js";

const START = `{"format":"${FORMAT}","version":${VERSION},"items":[`;

export const EXPORT: Command = {
  usage: "export <file>",
  description: "Write the whole vault as JSON, with its secrets in the clear.",
  async run({ args: [name = ""], cwd }, context) {
    const file = resolve(cwd, name);
    let count = 0;
    async function* lines(records: Records<Vault>): AsyncGenerator<string> {
      yield START;
      for await (const row of allRows(records)) yield `${count++ > 0 ? "," : ""}\n${JSON.stringify(exported(row))}`;
      yield "\n]}\n";
    }
    try {
      await refuseOtherFile(file);
      await context.snapshot(({ records }) => context.writeFile(file, lines(records<Vault>())));
    } catch (error) {
      const { syscall, code } = error as NodeJS.ErrnoException;
      throw syscall ? new ToolError("unavailable", `${file} cannot be written (${code}).`) : error;
    }
    return { note: `Exported ${count} to ${file}. The file is not encrypted, and holds every secret.` };
  },
};

async function* allRows(records: Records<Vault>): AsyncGenerator<Stored<Vault>> {
  for (const record of ["group", ...KINDS] as const) yield* everyRow(records, record);
  yield* await records.bin(KINDS);
}

function exported({ record, id, createdAt, updatedAt, deletedAt, hidden, fields }: Stored<Vault>): ExportedItem {
  return { type: record, id, createdAt, updatedAt, deletedAt, hidden, fields };
}

/** A slip of the hand must not cost a document, or the vault itself. */
async function refuseOtherFile(file: string): Promise<void> {
  if (!existsSync(file) || START.startsWith(await text(createReadStream(file, { end: START.length - 1 })))) return;
  throw new ToolError("conflict", `${file} exists, and is not an earlier export. Choose another name.`);
}
