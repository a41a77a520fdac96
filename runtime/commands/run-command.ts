import { setMaxListeners } from "node:events";
import { ToolError } from "../base/tool-error.js";
import type { CommandResult } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { CommandRequest } from "../mcp/pipe/wire.js";
import { assertFits } from "../store/fit.js";
import { explained, type Store } from "../store/store.js";
import { ACCOUNT_COMMANDS } from "./accounts.js";
import { APPROVAL_COMMANDS } from "./approvals.js";
import { AUDIT_COMMAND } from "./audit.js";
import { BACKUP_COMMAND } from "./backup.js";
import { CLIENT_COMMANDS } from "./clients.js";
import { CONSOLE_COMMAND } from "./console.js";
import type { CommandParts, ServerCommand } from "./server-command.js";
import { SWITCH_COMMAND } from "./switch.js";
import { TOKEN_COMMANDS } from "./tokens.js";
import { VAULT_COMMANDS } from "./vault.js";

/** The commands that work on a server's data, wherever that is open: in the host, or in the command's own process. */
export function commandsOf({ catalogue, tools, extension }: ServerDefinition): ServerCommand[] {
  return [
    ...(catalogue.http ? [...ACCOUNT_COMMANDS, ...TOKEN_COMMANDS] : []),
    ...(catalogue.pipe ? [...CLIENT_COMMANDS, ...VAULT_COMMANDS] : []),
    ...(tools.some(({ confirm }) => confirm) ? APPROVAL_COMMANDS : []),
    SWITCH_COMMAND,
    AUDIT_COMMAND,
    CONSOLE_COMMAND,
    BACKUP_COMMAND,
    ...(extension?.commands ?? []).map(
      (command): ServerCommand => ({
        ...command,
        isForAnyone: false,
        withoutStore: undefined,
        async run(invocation, parts) {
          await assertFits(parts);
          const stopsWrites = command.finishesItself ? undefined : invocation.signal;
          return command.run(invocation, parts.extensionContext(invocation.flags, stopsWrites));
        },
      }),
    ),
  ];
}

/** `interruptible` is the same as `parts`, but writes nothing once the signal is aborted. */
export async function runCommand(
  parts: CommandParts,
  interruptible: CommandParts,
  request: CommandRequest,
  signal: AbortSignal,
): Promise<CommandResult> {
  const command = commandsOf(parts.server).find(({ usage }) => usage === request.usage);
  if (!command) throw new ToolError("not_found", "The running host does not have this command. Restart it.");
  // Each operation that a command has under way listens.
  setMaxListeners(0, signal);
  const invocation = { ...request.invocation, signal };
  let hasBegun = false;
  const asOwner = (): Promise<CommandResult> => {
    hasBegun = true;
    signal.throwIfAborted();
    return command.run(invocation, interruptible);
  };
  try {
    // Taking access away is not given up halfway.
    return await (command.isForAnyone
      ? command.run(invocation, parts)
      : parts.vault.asOwner(request.password, asOwner));
  } catch (error) {
    return runWithoutStore(hasBegun ? undefined : command, request, parts.site, explained(parts.store, error));
  }
}

/** Throws `error`, with which opening the store failed, unless the command has a way to do without. */
export function runWithoutStore(
  command: ServerCommand | undefined,
  { invocation }: CommandRequest,
  site: Site,
  error: unknown,
): CommandResult {
  const isOutOfReach = error instanceof ToolError && error.code === "unavailable" && !site.database;
  if (!isOutOfReach || !command?.withoutStore) throw error;
  return command.withoutStore(invocation, site);
}

/** A write that has waited for its turn may get it long after its owner gave up. */
export function writingUntil(signal: AbortSignal, store: Store): Store {
  const writer = store.writer.withPlugin({
    transformQuery({ node }) {
      signal.throwIfAborted();
      return node;
    },
    transformResult: async ({ result }) => result,
  });
  return { ...store, writer };
}
