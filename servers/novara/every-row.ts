import type { Page, Records, Stored } from "toolwright/runtime";
import type { Vault } from "./kinds.js";

/** The live rows of one record, newest first, read a page at a time. */
export async function* everyRow<Name extends keyof Vault>(
  records: Records<Vault>,
  record: Name,
): AsyncGenerator<Stored<Vault, Name>> {
  let cursor: string | null = null;
  do {
    const page: Page<Stored<Vault, Name>> = await records.list([record], { cursor });
    yield* page.items;
    cursor = page.nextCursor;
  } while (cursor);
}
