import type { Command, Outcome } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import { extensionContext } from "../host/extension-context.js";
import type { Host } from "../host/host.js";
import type { CommandRequest } from "../pipe/wire.js";
import { ToolError } from "../tool-error.js";
import { ACCOUNT_COMMANDS } from "./accounts.js";
import { AUDIT_COMMAND } from "./audit.js";
import { CLIENT_COMMANDS } from "./clients.js";
import { SWITCH_COMMAND } from "./switch.js";

/** The commands that work on a server's data, wherever that is open: in the host, or in the command's own process. */
export function commandsOf({ catalogue, extension }: ServerDefinition): Command<Host>[] {
  return [
    ...(catalogue.http ? ACCOUNT_COMMANDS : []),
    ...(catalogue.pipe ? CLIENT_COMMANDS : []),
    SWITCH_COMMAND,
    AUDIT_COMMAND,
    ...(extension?.commands ?? []).map(
      (command): Command<Host> => ({
        ...command,
        run: (invocation, host) => command.run(invocation, extensionContext(host, invocation.flags)),
      }),
    ),
  ];
}

export async function runCommand(host: Host, { usage, invocation }: CommandRequest): Promise<Outcome> {
  const command = commandsOf(host.server).find((candidate) => candidate.usage === usage);
  if (!command) throw new ToolError("not_found", "The running host does not have this command. Restart it.");
  try {
    return await command.run(invocation, host);
  } catch (error) {
    const cause = host.store.dialect.explain(error);
    throw cause ? new ToolError("unavailable", cause) : error;
  }
}
