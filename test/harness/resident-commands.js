// Runs a command line again and again in one process, so that each command does not pay for loading it.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";

const answer = process.stdout.write.bind(process.stdout);
process.stdout.setMaxListeners(0);
let count = 0;

for await (const line of createInterface({ input: process.stdin })) {
  const { words, input = "" } = JSON.parse(line);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    process[name].write = (text) => {
      output[name] += text;
      return true;
    };
  }
  Object.defineProperty(process, "stdin", { value: Readable.from([Buffer.from(input)]), configurable: true });
  process.argv = [process.execPath, ...words];
  process.exitCode = 0;
  await import(`${pathToFileURL(words[0])}?${count++}`);
  answer(`${JSON.stringify({ status: process.exitCode, ...output })}\n`);
}
