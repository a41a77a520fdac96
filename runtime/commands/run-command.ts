import { setMaxListeners } from "node:events";
import { CONSOLE_COMMAND } from "../console/command.js";
import type { Outcome } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import { extensionContext } from "../host/extension-context.js";
import type { Host, Site } from "../host/host.js";
import { withStore } from "../host/with-store.js";
import type { CommandRequest } from "../pipe/wire.js";
import { assertFits } from "../store/fit.js";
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
        withoutStore: undefined,
        async run(invocation, host) {
          await assertFits(host);
          const stopsWrites = command.finishesItself ? undefined : invocation.signal;
          return command.run(invocation, extensionContext(host, invocation.flags, stopsWrites));
        },
      }),
    ),
  ];
}

export async function runCommand(
  host: Host,
  request: CommandRequest,
  signal: AbortSignal = new AbortController().signal,
): Promise<Outcome> {
  const command = commandsOf(host.server).find(({ usage }) => usage === request.usage);
  if (!command) throw new ToolError("not_found", "The running host does not have this command. Restart it.");
  // Each operation that a command has under way listens.
  setMaxListeners(0, signal);
  const invocation = { ...request.invocation, signal };
  let hasBegun = false;
  const asOwner = (): Promise<Outcome> => {
    hasBegun = true;
    signal.throwIfAborted();
    return command.run(invocation, command.finishesItself ? host : writingUntil(signal, host));
  };
  try {
    // Taking access away is not given up halfway.
    return await (command.isForAnyone ? command.run(invocation, host) : host.vault.asOwner(request.password, asOwner));
  } catch (error) {
    return runWithoutStore(hasBegun ? undefined : command, request, host, explained(host.store, error));
  }
}

/** Throws `error`, with which opening the store failed, unless the command has a way to do without. */
export function runWithoutStore(
  command: ServerCommand | undefined,
  { invocation }: CommandRequest,
  site: Site,
  error: unknown,
): Outcome {
  const isOutOfReach = error instanceof ToolError && error.code === "unavailable" && !site.database;
  if (!isOutOfReach || !command?.withoutStore) throw error;
  return command.withoutStore(invocation, site);
}

/** A write that has waited for its turn may get it long after its owner gave up. */
function writingUntil(signal: AbortSignal, host: Host): Host {
  const writer = host.store.writer.withPlugin({
    transformQuery({ node }) {
      signal.throwIfAborted();
      return node;
    },
    transformResult: async ({ result }) => result,
  });
  return withStore(host, { writer });
}
