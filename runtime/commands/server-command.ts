import type { Command } from "../definition/extension.js";
import type { Host } from "../host/host.js";

/** A command of the runtime's own, which has the whole host. */
export interface ServerCommand extends Command<Host> {
  /** It only takes access away, so it never asks for the vault's password. */
  readonly isForAnyone?: boolean;
  /** Said in place of its note when no host is running. */
  readonly noteWithoutHost?: string;
}
