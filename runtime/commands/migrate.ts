import type { Command as Program } from "commander";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../host/host.js";
import { openHost } from "../host/open-host.js";
import { claimDataFolder } from "../store/host-lock.js";
import { migrate } from "../store/migrations/migrate.js";
import { ToolError } from "../tool-error.js";

export function addMigrate(program: Program, server: ServerDefinition, siteOf: () => Site): void {
  program
    .command("migrate")
    .description("Bring the store up to the spec. Every start does this, but never drops data.")
    .option("--drop <names>", "records and record.field names, with commas, whose stored data may be deleted")
    .action(async (options: { drop?: string }) => {
      const site = siteOf();
      const release = claimDataFolder(site.data, 0);
      if (!release) throw new ToolError("conflict", "A host is running on this data. Stop it first.");
      try {
        const drop = options.drop?.split(",").map((name) => name.trim());
        const host = await openHost(server, site, (store) => migrate(store, server, { site, drop }));
        await host.store.close();
      } finally {
        release();
      }
      process.stderr.write("The store fits the spec.\n");
    });
}
