import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { GREET, greeting, NOTES } from "../cli/project.js";
import { newFolder, writeInto } from "../harness/folders.js";
import { start, TOOLWRIGHT, toolwright } from "../harness/processes.js";

/** Lets every request in, so that the test needs no account. */
const EXTENSION = 'export default { identify: () => ({ account: "ada", role: "writer" }) };';
const SPEC = NOTES.replace("http: {}", "http: {}, extension: ./extension.ts");
const PATIENTLY = { timeout: 50_000, interval: 100 };

test("dev takes its options after the spec", async () => {
  expect(await toolwright(["dev", "--port", "0", "spec"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("spec first"),
  });
});

test("dev serves each good save at one address, and keeps the last good server through each bad one", async () => {
  const cwd = newFolder({ "spec/notes.yaml": "server: 1", "spec/extension.ts": EXTENSION });
  const { child, output } = start([TOOLWRIGHT, "dev", "spec", "--port", "0", "--data", newFolder()], { cwd });
  /** Does something, and returns what `dev` says until it is watching again. */
  const after = async (save: () => void) => {
    const from = output.stderr.length;
    save();
    await vi.waitUntil(() => output.stderr.includes("Watching", from), PATIENTLY);
    return output.stderr.slice(from);
  };
  const saving = (files: Record<string, string>) => after(() => writeInto(join(cwd, "spec"), files));
  const greet = async () => {
    const reply = await fetch(`${output.stdout.split("\n")[0]}/mcp`, {
      method: "POST",
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2025-11-25",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "greet" } }),
    });
    return JSON.parse(await reply.text()).result.structuredContent.text;
  };

  expect(await after(() => {})).toContain("spec/notes.yaml:1:9: error");
  await saving({ "greet.ts": greeting("one"), "greet.yaml": GREET, "notes.yaml": SPEC });
  expect(await greet()).toBe("one");
  expect(readFileSync(join(cwd, "generated/notes/tools/greet.ts"), "utf8")).toContain("Handler");

  expect(await saving({ "more.yaml": "tools: { x: { description: X., read: nte } }" })).toContain("more.yaml:1:38");
  expect(await greet()).toBe("one");
  const importing = 'export { default } from "./other.js";';
  expect(await saving({ "greet.ts": importing, "more.yaml": "" })).toContain("spec/greet.ts:1:24");
  expect(await greet()).toBe("one");
  expect(await saving({ "other.ts": `throw new Error("At import.");\n${greeting("two")}` })).toContain("At import.");
  expect(await greet()).toBe("one");

  writeInto(cwd, { "swap.tmp": greeting("three") });
  await after(() => renameSync(join(cwd, "swap.tmp"), join(cwd, "spec/other.ts")));
  expect(await greet()).toBe("three");

  child.kill("SIGKILL");
  await vi.waitFor(() => expect(greet()).rejects.toThrow("fetch failed"), PATIENTLY);
}, 120_000);
