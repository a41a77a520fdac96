import { Argument, Option, type Command as Program } from "commander";
import type { Command, Invocation } from "../definition/extension.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Host, Site } from "../host/host.js";
import { dispatch } from "./dispatch.js";
import { printOutcome } from "./print-outcome.js";
import { readPassword } from "./read-password.js";

/** Puts a command under its words, making a group such as `token` for the first command that needs it. */
export function addCommand(program: Program, command: Command<Host>, server: ServerDefinition, site: () => Site): void {
  const parts = command.usage.split(" ");
  const words = parts.filter((part) => /^\w/.test(part));
  const leaf = words.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent.command(word),
    program,
  );
  leaf.description(command.description);
  if (leaf.parent && leaf.parent !== program && !isRunnable.has(leaf.parent)) {
    leaf.parent.description(`Has the commands: ${leaf.parent.commands.map((child) => child.name()).join(", ")}.`);
  }
  isRunnable.add(leaf);

  for (const part of parts.slice(words.length)) {
    const choices = part.slice(1, -1).split("|");
    leaf.addArgument(choices.length > 1 ? new Argument(part).choices(choices) : new Argument(part));
  }
  for (const { flags, description, required = false } of command.options ?? []) {
    leaf.addOption(new Option(flags, description).makeOptionMandatory(required));
  }
  if (command.lists) leaf.option("--json", "print a JSON array");
  if (command.readsPassword) leaf.option("--password-stdin", "read the password from standard input");

  leaf.action(async () => {
    // A group that is a command too, such as `clients`, takes an option that it shares with its children.
    const { data: _, json, passwordStdin, ...given } = leaf.optsWithGlobals();
    const ofType = (type: string) =>
      Object.fromEntries(Object.entries(given).filter(([, value]) => typeof value === type));
    const invocation: Invocation = {
      args: leaf.args,
      options: ofType("string"),
      flags: ofType("boolean"),
      cwd: process.cwd(),
      password: command.readsPassword ? await readPassword(leaf, passwordStdin) : undefined,
    };
    printOutcome(await dispatch(server, site(), { usage: command.usage, invocation }), json);
  });
}

const isRunnable = new WeakSet<Program>();
