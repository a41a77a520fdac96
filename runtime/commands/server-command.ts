import type { Accounts } from "../access/accounts.js";
import type { Approvals } from "../access/approvals.js";
import type { Clients } from "../access/clients.js";
import type { ConsoleLinks } from "../access/console-links.js";
import type { Switches } from "../access/switches.js";
import type { Tokens } from "../access/tokens.js";
import type { Command, CommandResult, ExtensionContext, Invocation } from "../definition/extension.js";
import type { Site } from "../definition/site.js";
import type { Keeper } from "../store/fit.js";
import type { Vault } from "../vault/vault.js";

/** What the owner's commands work on. */
export interface CommandParts extends Keeper {
  readonly site: Site;
  readonly vault: Vault;
  readonly accounts: Accounts;
  readonly tokens: Tokens;
  readonly clients: Clients;
  readonly switches: Switches;
  readonly approvals: Approvals;
  readonly links: ConsoleLinks;
  extensionContext(flags?: ExtensionContext["flags"], signal?: AbortSignal): ExtensionContext;
}

/** A command of the runtime's own. */
export interface ServerCommand extends Command<CommandParts> {
  /** The values of an option that `repeats` come as a JSON list. */
  readonly options?: readonly (NonNullable<Command["options"]>[number] & { readonly repeats?: boolean })[];
  /** It only takes access away, so it never asks for the vault's password. */
  readonly isForAnyone?: boolean;
  /** The password that it reads is one that is being chosen, and so must not be weak. */
  readonly setsPassword?: boolean;
  /** What it does when the embedded store cannot be opened, as on a full disk. */
  withoutStore?(invocation: Pick<Invocation, "args">, site: Site): CommandResult;
  /** Said in place of its note when no host is running. */
  readonly noteWithoutHost?: string;
}
