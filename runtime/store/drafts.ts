import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readIfThere } from "../base/replace-file.js";
import { removeFile } from "./dialects/sqlite-connection.js";
import { isOutOfRoom } from "./disk-room.js";
import { lockFile } from "./host-lock.js";

// A file that must appear whole is written as a draft and then renamed. A process that is killed leaves its draft, so
// the data folder has a note of each one that lies elsewhere.

const DRAFT = /\.toolwright-draft(-wal|-shm|-journal)?$/;
const NOTE = /^[\da-f]{12}\.unfinished$/;
/** What the first release added to a file's name for its draft. It kept no notes. */
const UNNOTED = /\.(toolwright-draft|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.partial)$/;
const WORKPLACE = /^(restoring|draft\.db(-wal|-shm|-journal)?)$/;
const SWEEP_WAIT_MS = 10_000;

const lockIn = (data: string): string => join(data, "copying.lock");

/** Keeps every process from sweeping the data folder while `work` runs. */
export async function whileDrafting<T>(data: string, work: () => Promise<T>): Promise<T> {
  const release = lockFile(lockIn(data), "shared", SWEEP_WAIT_MS);
  return work().finally(release);
}

/** Lends `work` the name of a draft beside `path`. Whatever has that name afterwards, or after `signal`, is removed. */
export function withDraft(
  data: string,
  path: string,
  signal: AbortSignal | undefined,
  work: (draft: string) => Promise<void>,
): Promise<void> {
  return whileDrafting(data, async () => {
    const id = randomBytes(6).toString("hex");
    const [draft, note] = [`${path}.${id}.toolwright-draft`, join(data, `${id}.unfinished`)];
    const discard = (): void => void tryTo(() => removeFile(draft));
    removeUnnoted(path);
    signal?.addEventListener("abort", discard);
    try {
      leaveNote(note, draft);
      await work(draft);
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", discard);
      if (tryTo(() => removeFile(draft))) rmSync(note, { force: true });
    }
  });
}

/** Removes the drafts of processes that have ended. While any process is writing one, it leaves them for next time. */
export function sweepDrafts(data: string): void {
  const isLeft = (name: string): boolean => [DRAFT, NOTE, UNNOTED, WORKPLACE].some((kind) => kind.test(name));
  const left = existsSync(data) ? readdirSync(data).filter(isLeft) : [];
  const release = left.length > 0 && lockFile(lockIn(data), "exclusive", 0);
  if (!release) return;
  try {
    for (const name of left) {
      const draft = NOTE.test(name) ? readIfThere(join(data, name)) : undefined;
      const isGone = !draft || !DRAFT.test(draft) || tryTo(() => removeFile(draft));
      if (isGone) rmSync(join(data, name), { recursive: name === "restoring", force: true });
    }
  } finally {
    release();
  }
}

function leaveNote(note: string, draft: string): void {
  try {
    writeFileSync(note, draft, { mode: 0o600, flush: true });
  } catch (error) {
    // A backup to another disk is most wanted when this one is full.
    if (!isOutOfRoom(error)) throw error;
  }
}

function removeUnnoted(path: string): void {
  tryTo(() => {
    for (const name of readdirSync(dirname(path))) {
      if (UNNOTED.test(name) && name.replace(UNNOTED, "") === basename(path)) removeFile(join(dirname(path), name));
    }
  });
}

/** A folder of the owner's choosing may be out of reach by now, which must stop no command. */
function tryTo(remove: () => void): boolean {
  try {
    remove();
    return true;
  } catch {
    return false;
  }
}
