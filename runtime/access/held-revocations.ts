import { closeSync, existsSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Host, Site } from "../host/host.js";
import { syncToDisk } from "../replace-file.js";
import { ToolError } from "../tool-error.js";

// A revocation that the embedded store cannot take, being locked or out of room, is held beside it, and counts from
// then on. It is the name of an empty file, which a full disk still has room for.

export type Revocable = "client" | "token";

type Place = Pick<Site, "data" | "database">;

const IDS: Record<Revocable, { readonly shape: RegExp; readonly words: string }> = {
  client: { shape: /^[\da-f]{12}$/i, words: "12 hexadecimal digits" },
  token: { shape: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, words: "a UUID, which `token list` shows" },
};

const fileOf = ({ data }: Place, kind: Revocable, id: string): string =>
  join(data, `waiting.${kind}.${id.toLowerCase()}`);

export function holdRevocation(place: Place, kind: Revocable, id: string): void {
  if (!IDS[kind].shape.test(id)) throw new ToolError("not_found", `A ${kind}'s id is ${IDS[kind].words}.`);
  closeSync(openSync(fileOf(place, kind, id), "w", 0o600));
  syncToDisk(place.data);
}

/** Holds the revocation whose write ended in `error`, if that is the disk's fault. Otherwise throws the error. */
export function holdInstead(host: Host, kind: Revocable, id: string, error: unknown): void {
  // Other replicas would not see it.
  if (host.database || !host.store.dialect.explain(error)) throw error;
  holdRevocation(host, kind, id);
}

export function isHeld(place: Place, kind: Revocable, id: string): boolean {
  return !place.database && existsSync(fileOf(place, kind, id));
}

/** For when the store has the revocation, or a later decision of the owner's. */
export function releaseRevocation(place: Place, kind: Revocable, id: string): void {
  if (IDS[kind].shape.test(id) && isHeld(place, kind, id)) rmSync(fileOf(place, kind, id), { force: true });
}

export function heldRevocations({ data }: Place, kind: Revocable): string[] {
  const start = `waiting.${kind}.`;
  return readdirSync(data).flatMap((name) => (name.startsWith(start) ? [name.slice(start.length)] : []));
}
