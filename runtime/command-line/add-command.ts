import { Argument, Option, type Command as Program } from "commander";
import type { ServerCommand } from "../commands/server-command.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import type { CommandRequest } from "../mcp/pipe/wire.js";
import { hasPassword } from "../vault/vault.js";
import { dispatch } from "./dispatch.js";
import { interruptibly } from "./interruption.js";
import { printResult } from "./print-result.js";
import { PASSWORD_OPTION, readPasswords } from "./read-password.js";

/** Puts a command under its words, making a group such as `token` for the first command that needs it. */
export function addCommand(program: Program, command: ServerCommand, server: ServerDefinition, site: () => Site): void {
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
  for (const { flags, description, required = false, repeats } of command.options ?? []) {
    const option = new Option(flags, description).makeOptionMandatory(required);
    if (repeats) option.argParser((value, earlier = "[]") => JSON.stringify([...JSON.parse(String(earlier)), value]));
    leaf.addOption(option);
  }
  if (command.lists) leaf.option("--json", "print a JSON array");
  if (command.readsPassword || server.catalogue.pipe) leaf.option(...PASSWORD_OPTION);

  leaf.action(async () => {
    // A group that is a command too, such as `clients`, takes an option that it shares with its children.
    const { data: _, database: __, json, passwordStdin: ___, ...given } = leaf.optsWithGlobals();
    const wanted = { current: !command.isForAnyone && hasPassword(site()), next: command.readsPassword };
    const { current, next } = await readPasswords(leaf, wanted, command.setsPassword);
    const ofType = (type: string) =>
      Object.fromEntries(Object.entries(given).filter(([, value]) => typeof value === type));
    const invocation: CommandRequest["invocation"] = {
      args: leaf.args,
      options: ofType("string"),
      flags: ofType("boolean"),
      cwd: process.cwd(),
      password: next,
    };
    const request = { usage: command.usage, invocation, password: current };
    const run = (signal: AbortSignal) => dispatch(server, site(), request, signal);
    printResult(await interruptibly(run, command.finishesItself), json);
  });
}

const isRunnable = new WeakSet<Program>();
