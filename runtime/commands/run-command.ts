import { CONSOLE_COMMAND } from "../console/command.js";
import type { Outcome } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import { extensionContext } from "../host/extension-context.js";
import type { Host } from "../host/host.js";
import type { CommandRequest } from "../pipe/wire.js";
import { explained } from "../store/store.js";
import { ToolError } from "../tool-error.js";
import { ACCOUNT_COMMANDS } from "./accounts.js";
import { AUDIT_COMMAND } from "./audit.js";
import { BACKUP_COMMAND } from "./backup.js";
import { CLIENT_COMMANDS } from "./clients.js";
import type { ServerCommand } from "./server-command.js";
import { SWITCH_COMMAND } from "./switch.js";
import { VAULT_COMMANDS } from "./vault.js";

/** The commands that work on a server's data, wherever that is open: in the host, or in the command's own process. */
export function commandsOf({ catalogue, extension }: ServerDefinition): ServerCommand[] {
  return [
    ...(catalogue.http ? ACCOUNT_COMMANDS : []),
    ...(catalogue.pipe ? [...CLIENT_COMMANDS, ...VAULT_COMMANDS] : []),
    SWITCH_COMMAND,
    AUDIT_COMMAND,
    CONSOLE_COMMAND,
    BACKUP_COMMAND,
    ...(extension?.commands ?? []).map(
      (command): ServerCommand => ({
        ...command,
        isForAnyone: false,
        run: (invocation, host) => command.run(invocation, extensionContext(host, invocation.flags)),
      }),
    ),
  ];
}

export async function runCommand(host: Host, { usage, invocation, password }: CommandRequest): Promise<Outcome> {
  const command = commandsOf(host.server).find((candidate) => candidate.usage === usage);
  if (!command) throw new ToolError("not_found", "The running host does not have this command. Restart it.");
  const run = () => command.run(invocation, host);
  try {
    return await (command.isForAnyone ? run() : host.vault.asOwner(password, run));
  } catch (error) {
    throw explained(host.store, error);
  }
}
