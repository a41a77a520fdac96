import { closeSync, openSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { syncToDisk } from "../base/replace-file.js";
import { RateLimited } from "../base/tool-error.js";

const TRIES = 5;
const LOCKOUT_MS = 30 * 60_000;

/** The count and the time of the last try are a file's name, which can be changed on a full disk too. */
const NAME = /^lockout\.(\d+\.\d+|txt)$/;

const namesIn = (data: string): string[] => readdirSync(data).filter((name) => NAME.test(name));

/** The first release kept them inside the file. */
const numbersOf = (data: string, name: string): string[] =>
  name === "lockout.txt" ? readFileSync(join(data, name), "utf8").split(" ") : name.split(".").slice(1);

/**
 * Counts a try as wrong before its password is looked at, so that killing the process gains no guess. Returns how many
 * more may follow it.
 */
export function beginTry(data: string, now: number): number {
  const [name] = namesIn(data);
  const [count = 0, latest = 0] = name ? numbersOf(data, name).map(Number) : [];
  const waitMs = latest + LOCKOUT_MS - now;
  if (count >= TRIES && waitMs > 0) throw new RateLimited("wrong passwords", waitMs);
  const tries = count < TRIES ? count + 1 : 1;
  const next = join(data, `lockout.${tries}.${now}`);
  if (name) renameSync(join(data, name), next);
  else closeSync(openSync(next, "w", 0o600));
  syncToDisk(data);
  return TRIES - tries;
}

export function clearTries(data: string): void {
  for (const name of namesIn(data)) rmSync(join(data, name), { force: true });
}
