import { expect, test } from "vitest";
import { siteOf } from "../../runtime/definition/site.js";
import { openHost } from "../../runtime/host/open-host.js";
import { withAccess } from "../../runtime/records/access.js";
import { storedRecords } from "../../runtime/records/stored-records.js";
import { assertFits } from "../../runtime/store/fit.js";
import { migrate } from "../../runtime/store/migrations/migrate.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { library } from "./library.js";

test("a process keeps its records beside another version, and loses them to other secrets", async () => {
  const site = { data: newFolder() };
  const { host } = await hostOf(await library("pin?: string"), site);
  const records = storedRecords(host.recordStore, (step) => withAccess(host.recordStore, "ann", step));
  const migrateTo = async (...spec: Parameters<typeof library>) => {
    const server = await library(...spec);
    const place = siteOf(server.catalogue, site);
    await (await openHost(server, place, (store) => migrate(store, server, { site: place }))).vault.close();
  };

  await migrateTo("pin?: { type: string, maxLength: 9 }", { version: "1.1.0" });
  const { id } = await records.create("book", { title: "Dune", pin: "1234" });

  await migrateTo("pin?: { type: string, secret: true }", { version: "1.2.0" });
  const refusal = { code: "unavailable", message: expect.stringContaining("tables or secrets") };
  await expect(records.read("book", id)).rejects.toMatchObject(refusal);
  await expect(records.create("book", { title: "Emma" })).rejects.toMatchObject(refusal);
  await expect(host.store.writer.transaction().execute((db) => assertFits(host, db))).rejects.toMatchObject(refusal);
});
