import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, ROOT } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { NOTES } from "./project.js";

test("every mistake goes to standard output with its place, code, caret and fix, and the status is 1", async () => {
  const cwd = newFolder({ "a.yaml": NOTES.replace("maxLength", "maxLenght").replace("create: note", "create: nte") });
  const { status, stdout, stderr } = await toolwright(["check", "a.yaml"], { cwd });
  expect(stdout).toMatch(/^a\.yaml:7:30: error [a-z-]+: .*maxLenght.*\n {2}7 \| .*\n {4}\| {30}\^\n {2}fix: /);
  expect(stdout).toMatch(/^a\.yaml:11:53: error [a-z-]+: .*nte/m);
  expect({ status, stderr }).toEqual({ status: 1, stderr: "2 errors, 0 warnings.\n" });
});

test("a warning is listed, and does not fail", async () => {
  const cwd = newFolder({ "a.yaml": NOTES.replace("read: all, create: all", "read: all") });
  const { status, stdout } = await toolwright(["check", "a.yaml", join(ROOT, "spec"), "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject([{ severity: "warning", file: "a.yaml", line: 11, column: 3 }]);
  expect(status).toBe(0);
});

test("a path that does not exist is a finding", async () => {
  const { status, stdout } = await toolwright(["check", "nowhere"], { cwd: newFolder() });
  expect(stdout).toContain("does not exist");
  expect(status).toBe(1);
});

test.each([[[]], [["check"]], [["chekc", "spec"]], [["diff", "a", "b", "--format", "xml"]]])(
  "wrong usage has the status 2: %j",
  async (args) => {
    expect(await toolwright(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/usage/i) });
  },
);
