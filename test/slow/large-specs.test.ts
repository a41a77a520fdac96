import { describe, expect, test } from "vitest";
import { completed } from "../generator/compile-text.js";
import { newFolder } from "../harness/folders.js";
import { runNode, TOOLWRIGHT } from "../harness/processes.js";

const SIZE = 4_000_000;
const filled = (piece: string) => piece.repeat(SIZE / piece.length);

/** Parsing any of these files whole takes several times this heap. */
function inLittleMemory(words: string[], yaml: string) {
  const cwd = newFolder({ "big/spec.yaml": completed("") + yaml, "small/spec.yaml": completed("") });
  return runNode(["--max-old-space-size=128", TOOLWRIGHT, ...words], { cwd });
}

describe("4 MB of", () => {
  test.each([
    ["a flow list", `types: [${filled("a,")}]`],
    ["a block list", `types:\n${filled("- a\n")}`],
    ["a map", `types:\n${filled(" abcdefgh:\n")}`],
    ["documents", filled("---\n")],
    ["open brackets", `types: ${filled("[")}`],
  ])("%s is too large", async (_, yaml) => {
    const { status, stdout } = await inLittleMemory(["check", "big"], yaml);
    expect([status, stdout]).toEqual([1, expect.stringContaining("error too-large")]);
  });

  test("stray brackets is one syntax error", async () => {
    const { stderr } = await inLittleMemory(["check", "big"], filled("]         "));
    expect(stderr).toBe("1 error, 0 warnings.\n");
  });

  test.each([
    ["generate", "big"],
    ["diff", "big", "small"],
  ])("a list stops %s in the same way", async (...words) => {
    const { status, stderr } = await inLittleMemory(words, `types: [${filled("a,")}]`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("error too-large")]);
  });

  test.each([
    ["comments", filled("#\n")],
    ["blank lines", `types:\n${filled("\n")}`],
  ])("%s is no mistake", async (_, yaml) => {
    expect(await inLittleMemory(["check", "big"], yaml)).toMatchObject({ status: 0 });
  });
});
