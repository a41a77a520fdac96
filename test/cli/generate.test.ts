import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { expect, test } from "vitest";
import { requireModels } from "../../cli/compile.js";
import { generateModels } from "../../cli/generate.js";
import { editorSchema } from "../../generator/output/editor-schema.js";
import { newFolder, writeInto } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { filesOf, GREET, greeting, NOTES } from "./project.js";

/** Generates in this process, and returns what the command would print. */
async function generate(project: string, check = false) {
  let printed = "";
  const report = new Writable({
    write(chunk, _, done) {
      printed += chunk;
      done();
    },
  });
  await generateModels(requireModels([join(project, "spec")]), { out: join(project, "generated"), check }, report);
  return printed;
}

test("generating again, in another folder, language and time zone, gives the same bytes", async () => {
  const spec = { "spec/notes.yaml": NOTES, "spec/greet.yaml": GREET };
  const [first, second] = [newFolder(spec), newFolder(spec)];
  await generate(first);
  const { status, stdout } = await toolwright(["generate"], {
    cwd: second,
    env: { LC_ALL: "tr_TR.UTF-8", TZ: "Asia/Tokyo" },
  });
  expect(stdout).toMatch(/^generated\/notes: \d+ files changed\nspec\/greet\.ts: a new stub, yours to fill in\n$/);
  expect(status).toBe(0);
  expect(filesOf(second)).toEqual(filesOf(first));
  expect(await generate(second)).toMatch(/up to date\n$/);
});

test("one bad spec among good ones writes nothing", async () => {
  const cwd = newFolder({ "spec/a/a.yaml": NOTES, "spec/a/greet.yaml": GREET, "spec/b/b.yaml": `${NOTES}nonsense: 1` });
  const before = filesOf(cwd);
  const { status, stdout, stderr } = await toolwright(["generate"], { cwd });
  expect(stderr).toContain("spec/b/b.yaml:17:1: error");
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(filesOf(cwd)).toEqual(before);
});

test("--check passes on a CRLF checkout, and fails without writing once the spec has changed", async () => {
  const cwd = newFolder({ "spec/notes.yaml": NOTES, "generated/spec.schema.json": editorSchema() });
  await generate(cwd);
  for (const [path, text] of Object.entries(filesOf(cwd))) writeInto(cwd, { [path]: text.replaceAll("\n", "\r\n") });
  expect(await generate(cwd, true)).toBe("");

  writeInto(cwd, { "spec/notes.yaml": NOTES.replace("maxLength: 20", "maxLength: 30") });
  const before = filesOf(cwd);
  const { status, stdout } = await toolwright(["generate", "--check"], { cwd });
  expect(stdout).toContain("stale: generated/notes/tools/create-note.ts\n");
  expect(status).toBe(1);
  expect(filesOf(cwd)).toEqual(before);
});

test("a removed tool leaves no generated file, and hand-written ones are never touched", async () => {
  const project = newFolder({ "spec/notes.yaml": NOTES, "spec/greet.yaml": GREET, "spec/greet.ts": greeting("mine") });
  await generate(project);
  expect(existsSync(join(project, "generated/notes/schemas/greet.input.json"))).toBe(true);
  rmSync(join(project, "spec/greet.yaml"));
  writeInto(project, { "generated/notes/tools/mine.txt": "kept" });
  await expect(generate(project, true)).rejects.toThrow("stale");
  await generate(project);

  const files = filesOf(project);
  expect(Object.entries(files).filter((file) => file.join().includes("greet"))).toEqual([
    ["spec/greet.ts", greeting("mine")],
  ]);
  expect(files["generated/notes/tools/mine.txt"]).toBe("kept");
});

test("a folder of someone's own code is not overwritten", async () => {
  const project = newFolder({ "spec/notes.yaml": NOTES, "generated/notes/server.ts": "// mine" });
  const before = filesOf(project);
  await expect(generate(project)).rejects.toThrow("server.ts is not generated");
  expect(filesOf(project)).toEqual(before);
});

test("the editors' schema follows the installed Toolwright", async () => {
  const project = newFolder({ "spec/notes.yaml": NOTES, "generated/spec.schema.json": "{}" });
  await generate(project);
  expect(readFileSync(join(project, "generated/spec.schema.json"), "utf8")).toBe(editorSchema());
});
