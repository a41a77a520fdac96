import { rmSync } from "node:fs";
import { join } from "node:path";
import { RateLimited } from "../guards/rate-limit.js";
import { readIfThere, replaceFile } from "../replace-file.js";

const TRIES = 5;
const LOCKOUT_MS = 30 * 60_000;

const fileIn = (data: string): string => join(data, "lockout.txt");

/**
 * Counts a try as wrong before its password is looked at, so that killing the process gains no guess. Returns how many
 * more may follow it.
 */
export function beginTry(data: string, now: number): number {
  const [count = 0, latest = 0] = readIfThere(fileIn(data))?.split(" ").map(Number) ?? [];
  const waitMs = latest + LOCKOUT_MS - now;
  if (count >= TRIES && waitMs > 0) throw new RateLimited("wrong passwords", waitMs);
  const tries = count < TRIES ? count + 1 : 1;
  replaceFile(fileIn(data), `${tries} ${now}`);
  return TRIES - tries;
}

export function clearTries(data: string): void {
  rmSync(fileIn(data), { force: true });
}
