import { closeSync, existsSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { syncToDisk } from "../base/replace-file.js";
import { ToolError } from "../base/tool-error.js";
import type { Site } from "../definition/site.js";
import { sqlite } from "../store/dialects/sqlite.js";

// A revocation that the embedded store cannot take, being locked or out of room, is held beside it, and counts from
// then on. It is the name of an empty file, which a full disk still has room for.

export type Revocable = "client" | "token";

const IDS: Record<Revocable, { readonly shape: RegExp; readonly words: string }> = {
  client: { shape: /^[\da-f]{12}$/i, words: "12 hexadecimal digits" },
  token: { shape: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, words: "a UUID, which `token list` shows" },
};

const fileOf = ({ data }: Site, kind: Revocable, id: string): string =>
  join(data, `waiting.${kind}.${id.toLowerCase()}`);

export function holdRevocation(site: Site, kind: Revocable, id: string): void {
  if (!IDS[kind].shape.test(id)) throw new ToolError("not_found", `A ${kind}'s id is ${IDS[kind].words}.`);
  closeSync(openSync(fileOf(site, kind, id), "w", 0o600));
  syncToDisk(site.data);
}

/** Holds the revocation whose write ended in `error`, if that is the disk's fault. Otherwise throws the error. */
export function holdInstead(site: Site, kind: Revocable, id: string, error: unknown): void {
  // Other replicas would not see it.
  if (site.database || !sqlite.explain(error)) throw error;
  holdRevocation(site, kind, id);
}

export function isHeld(site: Site, kind: Revocable, id: string): boolean {
  return !site.database && existsSync(fileOf(site, kind, id));
}

/** For when the store has the revocation, or a later decision of the owner's. */
export function releaseRevocation(site: Site, kind: Revocable, id: string): void {
  if (IDS[kind].shape.test(id) && isHeld(site, kind, id)) rmSync(fileOf(site, kind, id), { force: true });
}

export function heldRevocations({ data }: Site, kind: Revocable): string[] {
  const start = `waiting.${kind}.`;
  return readdirSync(data).flatMap((name) => (name.startsWith(start) ? [name.slice(start.length)] : []));
}
