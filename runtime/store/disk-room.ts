import { closeSync, existsSync, ftruncateSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Enough for an ordinary write, and for the two files of shared memory that opening a store makes. */
const ROOM_BYTES = 128 * 1024;

const reserveIn = (data: string): string => join(data, "reserve.bin");

/** SQLite reports a quota or a limit on file size as a failure to write, and so cannot tell it from a broken disk. */
export function isOutOfRoom(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR.*)$/.test(String((error as { code?: unknown } | null)?.code));
}

/** Throws unless the store's logs could grow. It asks the disk and not the store, whose writer a call may be holding. */
export function assertRoom(data: string): void {
  const sizeOf = (name: string): number => statSync(join(data, name), { throwIfNoEntry: false })?.size ?? 0;
  const path = join(data, "room.probe");
  const probe = openSync(path, "w", 0o600);
  try {
    rmSync(path, { force: true });
    writeFileSync(probe, Buffer.alloc(ROOM_BYTES));
    ftruncateSync(probe, Math.max(sizeOf("store.db-wal"), sizeOf("activity.db-wal")) + ROOM_BYTES);
  } finally {
    closeSync(probe);
  }
}

/** Holds on to some of the room that closing a store frees, so that it opens again if the disk fills meanwhile. */
export function keepReserve(data: string): void {
  if (existsSync(reserveIn(data))) return;
  try {
    writeFileSync(reserveIn(data), Buffer.alloc(ROOM_BYTES), { mode: 0o600 });
  } catch {
    // The store is closed and whole without it.
    spendReserve(data);
  }
}

/** Whether there was one. */
export function spendReserve(data: string): boolean {
  const isKept = existsSync(reserveIn(data));
  if (isKept) rmSync(reserveIn(data), { force: true });
  return isKept;
}
