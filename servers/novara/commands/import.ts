import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { getEncoding } from "encoding-sniffer";
import { type Command, type Records, type Stored, ToolError } from "toolwright/runtime";
import { KINDS, type Vault } from "../kinds.js";
import { type ExportedItem, parseExport } from "./export-format.js";

const LARGEST_MIB = 500;

export const IMPORT: Command = {
  usage: "import <file>",
  description: "Read an export. Of an item that is already here, the newer version stays.",
  async run({ args: [name = ""], cwd }, context) {
    const file = resolve(cwd, name);
    const items = parseExport(await readText(file), file);
    const counts = await context.write(({ records }) => importItems(records<Vault>(), items));
    return { note: `Added ${counts.added}, updated ${counts.updated}, left ${counts.left} unchanged.` };
  },
};

async function readText(file: string): Promise<string> {
  const refusal = (why: string) => new ToolError("invalid_arguments", `${file} ${why}. Nothing was imported.`);
  const unreadable = ({ code }: NodeJS.ErrnoException) => Promise.reject(refusal(`cannot be read (${code})`));
  if ((await stat(file).catch(unreadable)).size > LARGEST_MIB * 2 ** 20) throw refusal(`is over ${LARGEST_MIB} MiB`);
  const bytes = await readFile(file).catch(unreadable);
  try {
    return new TextDecoder(getEncoding(bytes, { transportLayerEncodingLabel: "utf-8" }), { fatal: true }).decode(bytes);
  } catch {
    throw refusal("is not UTF-8 text. Save it as UTF-8");
  }
}

async function importItems(records: Records<Vault>, items: readonly ExportedItem[]) {
  const counts = { added: 0, updated: 0, left: 0 };
  const binned = new Map((await records.bin(KINDS)).map((row) => [`${row.record} ${row.id}`, row]));
  // A memo can name only a group that is already there.
  const ordered = [...items.entries()].sort(([, a], [, b]) => Number(b.type === "group") - Number(a.type === "group"));
  for (const [index, item] of ordered) {
    const id = item.id.toLowerCase();
    const here = (await liveRow(records, item.type, id)) ?? binned.get(`${item.type} ${id}`);
    const outcome = await importItem(records, { ...item, id }, here).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(error.code, `Item ${index + 1} (${item.type} ${id}): ${error.message} Nothing was imported.`);
    });
    counts[outcome]++;
    // Calls that only read are answered meanwhile.
    await setImmediate();
  }
  return counts;
}

/** An import never deletes: what is live on either side is live afterwards. */
async function importItem(records: Records<Vault>, item: ExportedItem, here: Stored<Vault> | undefined) {
  const utc = (time: string): string => new Date(time).toISOString();
  const deletedAt = item.deletedAt && (here ? here.deletedAt : utc(item.deletedAt));
  if (here && here.updatedAt >= utc(item.updatedAt)) {
    if (deletedAt === here.deletedAt) return "left";
    await records.restore(here.record, here.id);
    return "updated";
  }
  const { groupId } = item.fields;
  const isGroupGone = typeof groupId === "string" && !(await liveRow(records, "group", groupId));
  await records.put({
    record: item.type,
    id: item.id,
    createdAt: utc(item.createdAt),
    updatedAt: utc(item.updatedAt),
    deletedAt,
    hidden: item.hidden,
    fields: (isGroupGone && item.type === "memo"
      ? { ...item.fields, groupId: undefined }
      : item.fields) as Vault[keyof Vault],
  });
  return here ? "updated" : "added";
}

function liveRow(records: Records<Vault>, record: keyof Vault, id: string): Promise<Stored<Vault> | undefined> {
  return records.read(record, id).catch((error) => (error.code === "not_found" ? undefined : Promise.reject(error)));
}
