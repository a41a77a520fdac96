import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, writeInto } from "../harness/folders.js";

export function examplesOf(page: string) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm);
  return [...blocks].map(([, language = "", text = ""]) => ({ language, text }));
}

/**
 * Does what a page says, and returns what its commands printed. A block whose first line names a file is that file. In
 * a `console` block, each command must succeed and print the lines below it, in which `…` stands for anything.
 */
export async function followPage(page: string, project: string, shell: (command: string) => Promise<string>) {
  let transcript = "";
  for (const { language, text } of examplesOf(page)) {
    const file = /^(?:#|\/\/|\{\{!) (\S+\.(?:yaml|ts|hbs))(?: \}\})?\n/.exec(text)?.[1];
    if (file) writeInto(project, { [file]: text });
    if (language !== "console") continue;
    for (const step of text.split(/^\$ /m).slice(1)) {
      const [command = "", ...lines] = step.trimEnd().split("\n");
      const printed = await shell(command);
      for (const line of lines) expect(printed, `${page}: ${command}`).toMatch(patternOf(line));
      transcript += printed;
    }
  }
  return transcript;
}

function patternOf(line: string) {
  const escaped = line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${escaped.replace(/ +/g, " +").replaceAll("…", ".*")}$`, "m");
}
