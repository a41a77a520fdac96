import { expect, test } from "vitest";
import { EVERY_KEYWORD } from "../conformance/every-keyword.js";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

test("a sound server with every keyword passes, and shows every fault", { timeout: 300_000 }, async () => {
  const { status, stdout } = await toolwright(["test", newFolder(EVERY_KEYWORD), "--prove", "--runs", "10"]);
  expect(status, stdout).toBe(0);
  expect(stdout).not.toContain("cannot show");
  expect(stdout).toContain("37 of 37 faults caught.");
});
