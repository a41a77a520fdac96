import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { server as crm } from "../../generated/crm/server.js";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { server as novara } from "../../generated/novara/server.js";
import { server as raindrop } from "../../generated/raindrop/server.js";
import { runCommandLine } from "../../runtime/command-line/command-line.js";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { ROOT } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

type Options = Record<string, string[]>;

// Each run of a command line listens for a closed output.
process.stdout.setMaxListeners(0);

const [, ofToolwright = "", ...ofServers] = readFileSync(join(ROOT, "docs/commands.md"), "utf8").split(/^## /m);

/** The options of each command, from the first cells of a page's tables. */
function documented(text: string) {
  const commands: Options = {};
  for (const [, words = "", rest = ""] of text.matchAll(/^\| `([a-z]+(?: [a-z]+)*)( [^`]*)?` +\|(?! Does)/gm)) {
    const name = words.trim();
    commands[name] = [...new Set([...(commands[name] ?? []), ...(rest.match(/--[a-z-]+/g) ?? [])])].toSorted();
  }
  return commands;
}

/** The same from `--help`, without the options that the page states once for all commands. */
async function offered(help: (words: string[]) => Promise<string>, common: string[], words: string[] = []) {
  const text = await help(words);
  const listed = (heading: string, entry: RegExp) =>
    [...(text.split(`\n${heading}:\n`)[1]?.split("\n\n")[0] ?? "").matchAll(entry)].map(([, name = ""]) => name);
  const options = listed("Options", /^ {2}(?:-\w, )?(--[a-z-]+)/gm);
  const isCommand = words.length > 0 && !text.includes("\nHas the commands:");
  const commands: Options = isCommand
    ? { [words.join(" ")]: options.filter((name) => !common.includes(name)).toSorted() }
    : {};
  for (const word of listed("Commands", /^ {2}(?!help)([a-z]+)/gm))
    Object.assign(commands, await offered(help, common, [...words, word]));
  return commands;
}

async function helpOf(server: ServerDefinition, words: string[]) {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  await runCommandLine(server.catalogue, async () => server, { args: [...words, "--help"] });
  const text = write.mock.calls.map(([chunk]) => chunk).join("");
  write.mockRestore();
  return text;
}

test("the manual has just the commands and options of toolwright", async () => {
  const help = async (words: string[]) => (await toolwright(["help", ...words])).stdout;
  expect(documented(ofToolwright.split("\n### ")[0] ?? "")).toEqual(await offered(help, ["--help"]));
});

test("the manual has just the commands and options of the servers", async () => {
  const commands: Options = {};
  for (const server of [novara, raindrop, helpdesk, crm])
    Object.assign(commands, await offered((words) => helpOf(server, words), ["--help", "--password-stdin"]));
  expect(documented(ofServers.join(""))).toEqual(commands);
  const common = (await helpOf(raindrop, [])).match(/(?<=^ {2})--[a-z-]+/gm) ?? [];
  for (const option of [...common, "--password-stdin"]) expect(ofServers.join("")).toContain(`\`${option}`);
});
