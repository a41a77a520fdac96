import { createHmac, type KeyObject, timingSafeEqual } from "node:crypto";
import { invalidArguments } from "../base/tool-error.js";

/** 132 bits. Every character of a cursor costs the model tokens. */
const SIGNATURE_LENGTH = 22;

/** Where a page ended: the last row's sort value, its id, and its record. */
export type Position = readonly [value: string | number | null, id: string | number, record: string];

/** `scope` names the account and the query. It is signed and not sent, so the cursor works for no other. */
export function writeCursor(key: KeyObject, scope: unknown, position: Position): string {
  return signed(key, scope, Buffer.from(JSON.stringify(position)).toString("base64url"));
}

export function readCursor(key: KeyObject, scope: unknown, cursor: string): Position {
  const [payload = ""] = cursor.split(".", 1);
  const [given, expected] = [Buffer.from(cursor), Buffer.from(signed(key, scope, payload))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw invalidArguments([
      "cursor: must be the nextCursor of an earlier call with the same filters. Leave it out to start again",
    ]);
  }
  return JSON.parse(Buffer.from(payload, "base64url").toString());
}

function signed(key: KeyObject, scope: unknown, payload: string): string {
  const signature = createHmac("sha256", key).update(JSON.stringify([scope, payload]));
  return `${payload}.${signature.digest("base64url").slice(0, SIGNATURE_LENGTH)}`;
}
