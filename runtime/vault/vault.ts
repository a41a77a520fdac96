import { timingSafeEqual } from "node:crypto";
import { ToolError } from "../base/tool-error.js";
import type { Site } from "../definition/site.js";
import { type StoreFiles, storeFile } from "../store/dialects/sqlite-files.js";
import { readHeader } from "../store/dialects/sqlite-header.js";
import { readMeta, writeMeta } from "../store/meta.js";
import { explained, type Store } from "../store/store.js";
import { beginTry, clearTries } from "./lockout.js";
import { checkNewPassword, deriveKey, forgetPassword, isRemembered, newSalt, rememberPassword } from "./password.js";

const DEFAULT_IDLE_MS = 3_600_000;
const IDLE_CHECK_MS = 1000;

export interface VaultParts {
  readonly site: Site;
  readonly store: Store;
  /** Absent when the store is in a database server. */
  readonly files?: StoreFiles;
  now(): Date;
  /** Runs each time the store has been opened, before anything else uses it. */
  prepare(): Promise<void>;
}

/** For a process that does not have the store open. */
export function hasPassword({ data, database }: Pick<Site, "data" | "database">): boolean {
  return !database && readHeader(storeFile(data)).kind === "encrypted";
}

export function lockedError({ commandLine }: Site): ToolError {
  return new ToolError("locked", `The vault is locked. The owner can run: ${commandLine("unlock")}`);
}

export function notEmbedded(): ToolError {
  const advice = "With --database, use the database's own tools for encryption and backup.";
  return new ToolError("conflict", `This works only on the embedded store. ${advice}`);
}

/**
 * Decides when the store is open. Without a password it always is. With one, it is open while it is unlocked, and for
 * the length of an owner's command, during which a locked vault goes on refusing calls.
 */
export class Vault {
  readonly #parts: VaultParts;
  readonly #listeners = new Set<() => unknown>();
  #salt: Buffer | undefined;
  #isUnlocked = false;
  #commands = 0;
  #idleMs = DEFAULT_IDLE_MS;
  #usedAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(parts: VaultParts) {
    this.#parts = parts;
  }

  /** Opens a store that has no password. */
  async start(): Promise<void> {
    const { site, files } = this.#parts;
    const header = files && readHeader(storeFile(site.data));
    if (header?.kind === "encrypted") {
      this.#salt = header.salt;
      return;
    }
    files?.open();
    await this.#prepare();
    this.#isUnlocked = true;
  }

  hasPassword(): boolean {
    return this.#salt !== undefined;
  }

  /** Whether calls are refused. */
  isLocked(): boolean {
    return !this.#isUnlocked || this.#isIdle();
  }

  assertUnlocked(): void {
    if (this.isLocked()) throw lockedError(this.#parts.site);
  }

  /** Whether the store can be reached at all. */
  isOpen(): boolean {
    return this.#parts.files?.isOpen ?? true;
  }

  embedded(): StoreFiles {
    if (this.#parts.files) return this.#parts.files;
    throw notEmbedded();
  }

  /** Runs `work` with the store open, if `password` is the vault's or it has none. */
  async asOwner<T>(password: string | undefined, work: () => Promise<T>): Promise<T> {
    await this.#inTurn(async () => {
      if (this.#salt) await this.#openWith(password, this.#salt);
      this.#commands++;
    });
    try {
      this.touch();
      return await work();
    } finally {
      this.#commands--;
      await this.#closeIfUnused();
    }
  }

  unlock(password: string): Promise<void> {
    return this.asOwner(password, async () => this.keepOpen());
  }

  /** Unlocks, from within `asOwner`. */
  keepOpen(): void {
    this.#isUnlocked = true;
    this.#usedAt = this.#parts.now().getTime();
    // A lock that fails here has still shut the gate, and the next tick tries again to close the files.
    this.#timer ??= setInterval(() => this.#isIdle() && this.lock().catch(() => {}), IDLE_CHECK_MS).unref();
  }

  async lock(): Promise<void> {
    if (!this.#salt) {
      const command = this.#parts.site.commandLine("password set");
      throw new ToolError("conflict", `There is no password to lock with. First run: ${command}`);
    }
    const wasUnlocked = this.#isUnlocked;
    this.#isUnlocked = false;
    if (wasUnlocked) await this.#tellListeners();
    await this.#closeIfUnused();
  }

  /** Encrypts the open store, or changes its key. A process that is killed leaves the old password or the new. */
  async setPassword(password: string, signal?: AbortSignal): Promise<void> {
    const files = this.embedded();
    const { data } = this.#parts.site;
    checkNewPassword(password);
    await this.#inTurn(async () => {
      const salt = newSalt();
      const key = await deriveKey(password, salt);
      await this.#tellListeners();
      await files.rekey(key, {
        signal,
        withWriter: (work) => this.#withWriter(work),
        replacing: () => forgetPassword(data),
        replaced: () => {
          this.#salt = salt;
        },
      });
      if (this.#isUnlocked) this.keepOpen();
      await rememberPassword(data, password);
    });
  }

  /** The time without an admitted call or a deed of the owner after which it locks. Zero is never. */
  get idleMs(): number {
    return this.#idleMs;
  }

  async setIdle(idleMs: number): Promise<void> {
    await this.#parts.store.writer.transaction().execute((db) => writeMeta(db, "idleMs", String(idleMs)));
    this.touch();
    this.#idleMs = idleMs;
  }

  touch(): void {
    if (this.#salt && !this.#isIdle()) this.#usedAt = this.#parts.now().getTime();
  }

  /** `listener` is awaited, with the store still open, before the vault locks or its password changes. */
  onLock(listener: () => unknown): void {
    this.#listeners.add(listener);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#inTurn(this.#parts.store.close);
  }

  /** Asked at each call too, since no timer runs while a laptop sleeps. */
  #isIdle(): boolean {
    return this.#salt !== undefined && this.#idleMs > 0 && this.#parts.now().getTime() - this.#usedAt >= this.#idleMs;
  }

  async #openWith(password: string | undefined, salt: Buffer): Promise<void> {
    const { site, store, now } = this.#parts;
    const files = this.embedded();
    if (!password) throw new ToolError("unauthorized", "This needs the vault's password.");
    const triesLeft = beginTry(site.data, now().getTime());
    const key = await deriveKey(password, salt);
    const wrong = new ToolError(
      "unauthorized",
      `The password is wrong. Tries left before a 30 minute wait: ${triesLeft}.`,
    );
    if (files.key) {
      if (!timingSafeEqual(key, files.key)) throw wrong;
      return clearTries(site.data);
    }
    try {
      files.open(key);
    } catch (error) {
      if (await isRemembered(site.data, password)) clearTries(site.data);
      else if ((error as { code?: string }).code === "SQLITE_NOTADB") throw wrong;
      throw explained(store, error);
    }
    clearTries(site.data);
    await this.#prepare();
    await rememberPassword(site.data, password);
  }

  async #prepare(): Promise<void> {
    const { store, files, prepare } = this.#parts;
    try {
      await prepare();
      this.#idleMs = Number((await readMeta(store.reader, "idleMs")) ?? DEFAULT_IDLE_MS);
    } catch (error) {
      files?.close();
      throw explained(store, error);
    }
  }

  #closeIfUnused(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#isUnlocked && this.#commands === 0) await this.#withWriter(() => this.embedded().close());
    });
  }

  async #tellListeners(): Promise<void> {
    await Promise.allSettled([...this.#listeners].map(async (listener) => listener()));
  }

  /** Lets a write that has begun finish first, and keeps the next ones waiting. */
  #withWriter(work: () => void | Promise<void>): Promise<void> {
    return this.#parts.store.writer.connection().execute(async () => work());
  }

  /** Opening, closing and rekeying take turns, which also keeps guesses from racing the lockout. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    const result = this.#turn.then(step);
    this.#turn = result.catch(() => {});
    return result;
  }
}
