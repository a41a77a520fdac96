import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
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
    const partial = `${file}.${randomUUID()}.partial`;
    let count = 0;
    async function* lines(records: Records<Vault>): AsyncGenerator<string> {
      yield START;
      for await (const row of allRows(records)) yield `${count++ > 0 ? "," : ""}\n${JSON.stringify(exported(row))}`;
      yield "\n]}\n";
    }
    try {
      await refuseOtherFile(file);
      // Holding the writer makes it a copy of one moment.
      await context.write(({ records }) =>
        pipeline(lines(records<Vault>()), createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true })),
      );
      await rename(partial, file);
    } catch (error) {
      await rm(partial, { force: true }).catch(() => {});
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

function exported({ record, id, createdAt, updatedAt, deletedAt, fields }: Stored<Vault>): ExportedItem {
  return { type: record, id, createdAt, updatedAt, deletedAt, fields };
}

/** A slip of the hand must not cost a document, or the vault itself. */
async function refuseOtherFile(file: string): Promise<void> {
  if (!existsSync(file) || START.startsWith(await text(createReadStream(file, { end: START.length - 1 })))) return;
  throw new ToolError("conflict", `${file} exists, and is not an earlier export. Choose another name.`);
}
