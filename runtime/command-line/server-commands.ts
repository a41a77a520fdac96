import type { Command as Program } from "commander";
import { commandsOf } from "../commands/run-command.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { sweepDrafts } from "../store/drafts.js";
import { addCommand } from "./add-command.js";
import { addMigrate } from "./migrate.js";
import { addRestore } from "./restore.js";
import { addServe } from "./serve.js";

/** Every command but `stdio`. */
export function addServerCommands(program: Program, server: ServerDefinition, site: () => Site): void {
  for (const { flag, description } of server.extension?.flags ?? []) program.option(flag, description);
  program.hook("preAction", () => sweepDrafts(site().data));
  addServe(program, server, site);
  for (const command of commandsOf(server)) addCommand(program, command, server, site);
  addRestore(program, server, site);
  addMigrate(program, server, site);
}
