import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { newFolder, writeInto } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";
import { GREET, NOTES } from "./project.js";

test("three lines of YAML, outside any npm project, give a tool that is listed, validated, authorized and audited", async () => {
  const place = newFolder();
  const spec = join(place, "Mes idées #1");
  writeInto(spec, {
    "notes.yaml": `\ufeff${NOTES.replaceAll("\n", "\r\n")}`,
    "greet.yaml": GREET,
    "greet.ts": `import { readFileSync } from "node:fs";
      import { ToolError } from "toolwright/runtime";
      export default () => ({ text: readFileSync(new URL("text.txt", import.meta.url), "utf8") + ToolError.name });`,
    "text.txt": "Hello, ",
  });
  const server = TestServer.ofSpec(spec);
  const token = await server.account("ada");
  const narrow = await server.ok("token create --account ada --name guest --days 30 --role guest".split(" "));
  writeInto(spec, { "more.yaml": "tools:\n  get_note:\n    description: Read a note.\n    read: note\n" });
  const { url, stop } = await server.serve();

  const [writer, guest] = [await server.connect(url, token), await server.connect(url, narrow)];
  expect([writer.tools.toSorted(), guest.tools]).toEqual([["create_note", "get_note", "greet"], ["greet"]]);
  expect(await writer.call("greet")).toEqual({ text: "Hello, ToolError" });
  const { id } = await writer.call("create_note", { title: "Milk" });
  expect(await writer.call("get_note", { id })).toMatchObject({ id, title: "Milk" });
  expect(await writer.refusal("get_note", {})).toMatch(/^invalid_arguments.*\bid\b/);
  expect(await guest.refusal("get_note", { id })).toMatch(/^forbidden.*read:note/);
  await stop();

  const entries: { tool: string; outcome: string }[] = await server.json(["audit"]);
  const outcomes = entries.flatMap(({ tool, outcome }) => (tool === "get_note" ? outcome : []));
  expect(outcomes.toSorted()).toEqual(["ok", "refused", "refused"]);
  expect(readdirSync(spec).toSorted()).toEqual(["greet.ts", "greet.yaml", "more.yaml", "notes.yaml", "text.txt"]);
});

test("the cache goes stale with the spec, a handler, what that imports, a file that appears and one that is served", async () => {
  vi.stubEnv("HOME", newFolder());
  const warnings = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const { cachedBuild } = await import("../../cli/build-cache.js");
  const spec = newFolder({ "notes.yaml": NOTES, "greet.yaml": GREET });
  const builtAfter = async (files: Record<string, string>) => {
    writeInto(spec, files);
    return readFileSync(new URL((await cachedBuild(spec)).module), "utf8");
  };

  const withStub = await cachedBuild(spec);
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining("greet.ts does not exist"));
  expect(existsSync(join(spec, "greet.ts"))).toBe(false);
  writeInto(spec, { "notes.yaml": NOTES });
  expect(await cachedBuild(spec)).toEqual(withStub);
  expect(warnings).toHaveBeenCalledOnce();

  const handler = 'import { text } from "./text.js"; export default () => ({ text });';
  expect(await builtAfter({ "greet.ts": handler, "text.ts": 'export const text = "first";' })).toContain('"first"');
  expect(await builtAfter({ "text.ts": 'export const text = "other";' })).toContain('"other"');
  expect(await builtAfter({ "greet.yaml": GREET.replace("Greet.", "Salute.") })).toContain("Salute.");
  const served = `resources: { guide: { description: Guide., uri: "notes://guide", file: ./guide.md, needs: [] } }`;
  expect(await builtAfter({ "served.yaml": served, "guide.md": "Old guide" })).toContain("Old guide");
  expect(await builtAfter({ "guide.md": "New guide" })).toContain("New guide");
  await expect(builtAfter({ "text.ts": "export const = ;" })).rejects.toThrow("text.ts:1:13");
  await expect(builtAfter({ "greet.yaml": "nonsense: 1" })).rejects.toThrow("1 error");
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test("a bad spec is refused with its mistakes, and none of them on standard output", async () => {
  const cwd = newFolder({ "a.yaml": NOTES.replace("create: note", "create: nte") });
  const { status, stdout, stderr } = await toolwright(["run", "a.yaml", "serve"], { cwd });
  expect(stderr).toContain("a.yaml:11:53: error");
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
});
