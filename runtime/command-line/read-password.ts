import { text } from "node:stream/consumers";
import type { Command as Program } from "commander";
import { read } from "read";
import { ToolError } from "../base/tool-error.js";
import { whyWeak } from "../vault/password.js";

export const PASSWORD_OPTION = [
  "--password-stdin",
  "read passwords from standard input, one a line: the vault's if it has one, then any new one",
] as const;

export interface Passwords<T = string> {
  /** The one that opens the vault. */
  readonly current?: T;
  /** One that is being chosen. */
  readonly next?: T;
}

/** With `isChosen`, a weak new one is refused at a terminal. A script, which nobody may be there to mend, is warned. */
export async function readPasswords(
  command: Program,
  wanted: Passwords<boolean>,
  isChosen = false,
): Promise<Passwords> {
  if (!wanted.current && !wanted.next) return {};
  if (command.optsWithGlobals().passwordStdin) {
    const given = fromLines(await text(process.stdin), wanted);
    const weakness = isChosen && whyWeak(given.next ?? "");
    if (weakness)
      process.stderr.write(`warning: this password is weak, and only --password-stdin takes it. ${weakness}\n`);
    return given;
  }
  if (!process.stdin.isTTY) {
    const advice = "no terminal to ask for it. Pipe it in with --password-stdin.";
    if (wanted.current) throw new ToolError("unauthorized", `This needs the vault's password, and there is ${advice}`);
    command.error(`error: this needs a password, and there is ${advice}`);
  }
  const current = wanted.current ? await ask("Vault password: ") : undefined;
  if (!wanted.next) return { current };
  const next = await ask("New password: ");
  const weakness = isChosen && whyWeak(next);
  if (weakness) throw new ToolError("invalid_arguments", weakness);
  if (next !== (await ask("Again: "))) throw new ToolError("invalid_arguments", "The two passwords differ.");
  return { current, next };
}

function fromLines(input: string, wanted: Passwords<boolean>): Passwords {
  const lines = input.split(/\r?\n/).filter((line) => line !== "");
  const current = wanted.current ? lines.shift() : undefined;
  if (!wanted.next) return { current };
  // The new one may be repeated, as it is at a terminal.
  if (new Set(lines).size === 1) return { current, next: lines[0] };
  const expected = wanted.current ? "two lines: the vault's password, then the new one" : "one line: the new password";
  throw new ToolError("invalid_arguments", `Standard input must have ${expected}.`);
}

function ask(prompt: string): Promise<string> {
  return read({ prompt, silent: true, output: process.stderr }).catch(() => {
    throw new ToolError("invalid_arguments", "No password was given.");
  });
}
