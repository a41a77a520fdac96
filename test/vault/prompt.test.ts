import { Command } from "commander";
import { expect, it, onTestFinished, vi } from "vitest";
import { readPasswords } from "../../runtime/command-line/read-password.js";

const typed = vi.hoisted((): string[] => []);
vi.mock("read", () => ({ read: async () => typed.shift() }));

it("refuses a weak new password at a terminal, and takes a short one that is already set", async () => {
  const { isTTY } = process.stdin;
  onTestFinished(() => void Object.assign(process.stdin, { isTTY }));
  process.stdin.isTTY = true;
  const change = (...lines: string[]) => {
    typed.splice(0, typed.length, ...lines);
    return readPasswords(new Command(), { current: true, next: true }, true);
  };
  await expect(change("x", "1234567", "1234567")).rejects.toThrow("at least 8 characters");
  await expect(change("x", "12345678", "12345678")).resolves.toEqual({ current: "x", next: "12345678" });
});
