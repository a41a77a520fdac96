import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkOutSpec } from "../../cli/git-revision.js";
import { reportLines } from "../../generator/diff/report.js";
import { filesOf, NOTES } from "../cli/project.js";
import { newFolder, writeInto } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

const cwd = newFolder({ "my [spec]/idées.yaml": NOTES, "copy.yaml": NOTES });
const spec = join(cwd, "my [spec]");
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.org", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

beforeAll(() => {
  git("init");
  git("add", ".");
  git("commit", "--no-gpg-sign", "-m", "Start");
  writeInto(spec, { "idées.yaml": NOTES.replace("guest: {}", "guest: { create: all }").replace("20", "10") });
  git("add", ".");
});

test("a git revision is compared from any folder, the status is 1, and the repository is left alone", async () => {
  const before = git("status", "--porcelain");
  expect(await toolwright(["diff", "HEAD", spec], { cwd: newFolder() })).toEqual({
    status: 1,
    stderr: "",
    stdout: `Widens access:
  role guest: Can now call create_note: it gains create:note.

Breaks clients:
  tool create_note: The argument title now has maxLength 10 (was 20).
`,
  });
  expect(git("status", "--porcelain")).toBe(before);
});

test("--json gives an array, and with no finding the status is 0", async () => {
  const changed = await toolwright(["diff", "copy.yaml", spec, "--json"], { cwd });
  expect(JSON.parse(changed.stdout)).toMatchObject([
    { server: "notes", kind: "breaking", subject: "tool create_note" },
    { server: "notes", kind: "widening", subject: "role guest" },
  ]);
  const same = await toolwright(["diff", "HEAD:./idées.yaml", "../copy.yaml", "--format", "json"], { cwd: spec });
  expect(same).toMatchObject({ status: 0, stdout: "[]\n" });
});

test("in Markdown, the spec's text stays text", () => {
  const finding = {
    server: "notes",
    kind: "breaking",
    subject: "tool x",
    message: 'Takes "<img>\n# [a](b)".',
  } as const;
  expect(reportLines([finding], "markdown", true)).toEqual([
    "### Breaks clients",
    "",
    '- **notes, tool x**: Takes "\\<img\\> \\# \\[a\\](b)".',
  ]);
});

test("a revision that cannot give the spec says why", () => {
  for (const name of ["nowhere", "--empty"])
    expect(() => checkOutSpec(name, spec, newFolder())).toThrow(
      `${name} is neither a path that exists nor a git revision`,
    );
  expect(() => checkOutSpec("HEAD", newFolder(), newFolder())).toThrow("not a git repository");
  const moved = join(cwd, "moved");
  renameSync(spec, moved);
  expect(() => checkOutSpec("HEAD", moved, newFolder())).toThrow("HEAD has no moved. If the spec has moved");
  expect(filesOf(checkOutSpec("HEAD:my [spec]", moved, newFolder()))).toEqual({ "idées.yaml": NOTES });
});
