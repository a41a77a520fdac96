import { Refusal } from "../../command-line/program.js";
import type { Store } from "../../store/store.js";

/** The suite writes and deletes freely, and drops every table at its end. */
export async function requireEmpty({ writer }: Store): Promise<void> {
  const names = (await writer.introspection.getTables()).map(({ name }) => name);
  if (names.length > 0) throw notEmpty(names, "The database");
}

export function notEmpty(names: readonly string[], database: string): Refusal {
  return new Refusal(
    `${database} already has tables (${names.slice(0, 3).join(", ")}${names.length > 3 ? ", …" : ""}), and is left ` +
      "as it was. The suite writes and deletes freely, so give it an empty database of its own.",
  );
}

export async function dropEverything({ writer }: Store): Promise<void> {
  let left = await writer.introspection.getTables();
  // A table that another refers to can go only after it, so this goes round for as long as something goes.
  for (let before = Number.POSITIVE_INFINITY; left.length > 0 && left.length < before; ) {
    for (const { name, isView } of left) {
      await (isView ? writer.schema.dropView(name) : writer.schema.dropTable(name)).execute().catch(() => {});
    }
    before = left.length;
    left = await writer.introspection.getTables();
  }
  if (left.length > 0)
    throw new Refusal(`These tables could not be dropped: ${left.map(({ name }) => name).join(", ")}`);
}
