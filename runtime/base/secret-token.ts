import { hash, randomBytes, timingSafeEqual } from "node:crypto";

export function newToken(prefix: string): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** A token is 256 random bits, so a fast digest is as hard to reverse as a slow one. */
export function digestOf(token: string): string {
  return hash("sha256", token);
}

export function matchesDigest(token: string, digest: string): boolean {
  const [given, kept] = [Buffer.from(digestOf(token)), Buffer.from(digest)];
  return given.length === kept.length && timingSafeEqual(given, kept);
}
