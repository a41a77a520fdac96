import type { Command, Invocation, Outcome } from "../definition/extension.js";
import type { Host, Site } from "../host/host.js";

/** A command of the runtime's own, which has the whole host. */
export interface ServerCommand extends Command<Host> {
  /** It only takes access away, so it never asks for the vault's password. */
  readonly isForAnyone?: boolean;
  /** What it does when the embedded store cannot be opened, as on a full disk. */
  withoutStore?(invocation: Pick<Invocation, "args">, site: Site): Outcome;
  /** Said in place of its note when no host is running. */
  readonly noteWithoutHost?: string;
}
