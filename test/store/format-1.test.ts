import { cpSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { server as novara } from "../../generated/novara/server.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";

test("a value that has become secret leaves the search index of an old store", async () => {
  const data = newFolder();
  cpSync(join(ROOT, "test/fixtures/format-1/novara"), data, { recursive: true });
  // The memo as the earlier release stored and indexed it, had its label been one that was no secret then.
  const file = new Sqlite(join(data, "store.db"));
  file.exec("update record_memo set fields = replace(fields, 'Keyboard', 'Passcode')");
  const indexed = () => file.prepare("select 1 from tw_text_memo__grams('dvorak')").all();
  expect(indexed()).toHaveLength(1);

  const { call } = await hostOf(novara, { data });
  expect(indexed()).toEqual([]);
  file.close();
  expect((await call("search_items", { query: "dvorak" })).items).toEqual([]);
  expect((await call("search_items", { query: "passcode" })).items).toMatchObject([{ title: "Card" }]);
});
