import { ToolError } from "../tool-error.js";

const LARGEST_RESULT_MIB = 16;
const LARGEST_RESULT = LARGEST_RESULT_MIB * 2 ** 20;

/** A result as it will be sent. It is made before the commit, so that one which cannot be sent changes nothing. */
export function resultJson(result: unknown): string {
  const json = roomAfter(result, LARGEST_RESULT) < 0 ? undefined : JSON.stringify(result ?? null);
  if (json && (json.length * 3 < LARGEST_RESULT || Buffer.byteLength(json) <= LARGEST_RESULT)) return json;
  throw new ToolError("internal", `The result is over the limit of ${LARGEST_RESULT_MIB} MiB. Ask for less at once.`);
}

/** Counts no more than JSON would write, and stops when the room is used up, so a huge result is never copied. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value !== "object" || value === null) return room - (typeof value === "string" ? value.length : 0);
  if (ArrayBuffer.isView(value)) return room - value.byteLength;
  let left = room - 1;
  for (const part of Array.isArray(value) ? value : Object.values(value)) {
    left = roomAfter(part, part === undefined ? left : left - 1);
    if (left < 0) break;
  }
  return left;
}
