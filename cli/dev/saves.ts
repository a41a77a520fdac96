import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { specFiles } from "../../generator/load/spec-files.js";

const LOOK_EVERY_MS = 200;

/**
 * Notices saves to a spec and its code. It compares times and does not subscribe to events, which miss a file that an
 * editor replaces by renaming, a folder that git makes anew, and every change on a mounted volume.
 */
export class Saves {
  readonly #spec: string;
  #sources: readonly string[] = [];
  #seen: Map<string, string>;

  constructor(spec: string) {
    this.#spec = spec;
    this.#seen = this.#stamps();
  }

  /** A file that was already followed keeps its stamp, so that a save during a build is not missed. */
  follow(sources: readonly string[]): void {
    const dropped = this.#sources.filter((file) => !sources.includes(file));
    for (const file of dropped) this.#seen.delete(file);
    for (const file of sources) if (!this.#seen.has(file)) this.#seen.set(file, stampOf(file));
    this.#sources = sources;
  }

  alsoFollow(files: readonly string[]): void {
    this.follow([...new Set([...this.#sources, ...files])]);
  }

  /** Waits for a save, and then for the files to lie still. False if the signal came first. */
  async next(signal: AbortSignal): Promise<boolean> {
    let hasChanged = false;
    while (!signal.aborted) {
      await sleep(LOOK_EVERY_MS);
      const [before, now] = [this.#seen, this.#stamps()];
      const isSame = before.size === now.size && [...now].every(([file, stamp]) => before.get(file) === stamp);
      if (isSame && hasChanged) return true;
      hasChanged ||= !isSame;
      this.#seen = now;
    }
    return false;
  }

  #stamps(): Map<string, string> {
    return new Map([...this.#specFiles(), ...this.#sources].map((file) => [file, stampOf(file)]));
  }

  #specFiles(): string[] {
    try {
      return specFiles(this.#spec);
    } catch {
      // A folder went away while it was being listed. Compiling reports it, if it stays away.
      return [];
    }
  }
}

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ctimeMs} ${stats?.size}`;
}
