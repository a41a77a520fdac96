import type { Command as Program } from "commander";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { openHost } from "../host/open-host.js";
import { whileStopped } from "../store/host-lock.js";
import { migrate } from "../store/migrations/migrate.js";
import { hasPassword } from "../vault/vault.js";
import { PASSWORD_OPTION, readPasswords } from "./read-password.js";

export function addMigrate(program: Program, server: ServerDefinition, siteOf: () => Site): void {
  const command = program
    .command("migrate")
    .description("Bring the store up to the spec. Every start does this, but never drops data or unmasks a secret.")
    .option("--drop <names>", "records and record.field names, with commas, whose stored data may be deleted")
    .option("--unmask <names>", "record.field names, with commas, whose stored secrets may be shown")
    .action(async (options: { drop?: string; unmask?: string }) => {
      const site = siteOf();
      const [drop, unmask] = [options.drop, options.unmask].map((names) =>
        names?.split(",").map((name) => name.trim()),
      );
      const { current } = await readPasswords(command, { current: hasPassword(site) });
      await whileStopped(site.data, async () => {
        const { vault, close } = await openHost(server, site, (store) =>
          migrate(store, server, { site, drop, unmask }),
        );
        await vault.asOwner(current, async () => {}).finally(close);
      });
      process.stderr.write("The store fits the spec.\n");
    });
  if (server.catalogue.pipe) command.option(...PASSWORD_OPTION);
}
