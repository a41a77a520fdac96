import { buffer } from "node:stream/consumers";
import type { Command as Program } from "commander";
import { read } from "read";
import { ToolError } from "../tool-error.js";

/** Reads a new password. The newline that `echo` or an editor adds is no part of it. */
export async function readPassword(command: Program, fromStdin: boolean | undefined): Promise<string> {
  if (fromStdin) return new TextDecoder().decode(await buffer(process.stdin)).replace(/\r?\n$/, "");
  if (!process.stdin.isTTY)
    command.error("error: there is no terminal to ask for a password. Pipe it in with --password-stdin.");
  const ask = (prompt: string): Promise<string> =>
    read({ prompt, silent: true, output: process.stderr }).catch(() => {
      throw new ToolError("invalid_arguments", "No password was given.");
    });
  const password = await ask("Password: ");
  if (password !== (await ask("Again: "))) throw new ToolError("invalid_arguments", "The two passwords differ.");
  return password;
}
