import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hash, hashRaw, verify } from "@node-rs/argon2";
import { readIfThere, replaceFile } from "../base/replace-file.js";
import { ToolError } from "../base/tool-error.js";
import type { Key } from "../store/dialects/sqlite-copy.js";

/** Argon2id, 64 MiB, 3 passes. A store does not record these, so they are part of its format. */
const COST = { memoryCost: 65_536, timeCost: 3, parallelism: 1, outputLen: 32 };
export const SHORTEST_PASSWORD = 8;
const LONGEST_PASSWORD = 1024;

/** Keyboards and input methods spell one password in several ways. */
export const spelt = (password: string): string => password.normalize("NFKC");

export function checkNewPassword(password: string): void {
  if (password !== "" && password.length <= LONGEST_PASSWORD && !/[\r\n]/.test(password)) return;
  throw new ToolError("invalid_arguments", `A password is one line of 1 to ${LONGEST_PASSWORD} characters.`);
}

/** What a person who chooses this password is told instead. One that is already set goes on working. */
export function whyWeak(password: string): string | undefined {
  if ([...password.normalize("NFC")].length >= SHORTEST_PASSWORD && password.trim() !== "") return undefined;
  return `A new password needs at least ${SHORTEST_PASSWORD} characters, and not only spaces.`;
}

export const newSalt = (): Buffer => randomBytes(16);

export async function deriveKey(password: string, salt: Buffer): Promise<Key> {
  return Buffer.concat([await hashRaw(spelt(password), { ...COST, salt }), salt]);
}

// To the cipher, a wrong key and a damaged first page are the same. A hash of the password, as costly to guess at as
// the store itself, tells them apart. It opens nothing, and the store opens without it.
const hashFile = (data: string): string => join(data, "password.argon2");

export async function rememberPassword(data: string, password: string): Promise<void> {
  if (!existsSync(hashFile(data))) replaceFile(hashFile(data), await hash(spelt(password), COST));
}

export function forgetPassword(data: string): void {
  rmSync(hashFile(data), { force: true });
}

export async function isRemembered(data: string, password: string): Promise<boolean> {
  const kept = readIfThere(hashFile(data));
  return kept !== undefined && verify(kept, spelt(password)).catch(() => false);
}
