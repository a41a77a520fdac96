import type { KeyObject } from "node:crypto";
import { validate as isUuid, v7 as uuid } from "uuid";
import { digestOf, newToken } from "../base/secret-token.js";
import { ToolError } from "../base/tool-error.js";
import type { Asking } from "../core/ports.js";
import { signCall } from "../core/sign-call.js";
import type { Site } from "../definition/site.js";
import type { Store } from "../store/store.js";
import type { Database, SystemTables } from "../store/tables.js";
import type { AuditLog } from "./audit/audit-log.js";
import type { ConsoleLinks } from "./console-links.js";

export type Approval = SystemTables["tw_approvals"];

const LASTS_MS = 10 * 60_000;
/** For each account. The oldest make way, so a caller that asks without end fills neither the page nor the store. */
const MOST_WAITING = 100;

interface Parts {
  readonly store: Store;
  readonly site: Site;
  readonly links: ConsoleLinks;
  readonly audit: AuditLog;
  key(): KeyObject;
  now(): Date;
}

/** The calls that wait for a person. They are in the store, so any replica can ask, take the answer or use it. */
export class Approvals {
  constructor(private readonly parts: Parts) {}

  /** Returns the secret by which the client's answer names its question. */
  async askClient(asking: Asking): Promise<string> {
    const state = newToken("");
    await this.#transaction((db) => this.#add(db, asking, { id: digestOf(state), status: "asked" }));
    return state;
  }

  /** Whether that question was open, and about this call. Either way it is no longer open. */
  spendQuestion(asking: Asking, state: string): Promise<boolean> {
    return this.#transaction(async (db) => {
      const asked = await this.#live(db).where("id", "=", digestOf(state)).executeTakeFirst();
      return (await this.#spend(db, asked)) && asked?.digest === this.#digest(asking);
    });
  }

  /** Returns what the caller is told. A call that is repeated while it waits is still one request. */
  async askInConsole(asking: Asking): Promise<string> {
    const id = await this.#transaction(async (db) => {
      const waiting = await this.#about(db, asking).where("status", "=", "pending").executeTakeFirst();
      return waiting?.id ?? this.#add(db, asking, { id: uuid(), status: "pending" });
    });
    const address = await this.parts.links.address();
    const where = address ? ` at ${address.replace(/\/$/, "")}/approvals` : " in the console";
    const owner = `The owner can also run: ${this.parts.site.commandLine(`approvals allow ${id}`)}`;
    return `A person must confirm this call${where}. Then send the same call again. ${owner}`;
  }

  async spendDecision(asking: Asking): Promise<"allowed" | "denied" | undefined> {
    const decided = await this.#about(this.parts.store.reader, asking)
      .where("status", "in", ["allowed", "denied"])
      .executeTakeFirst();
    const isSpent = decided && (await this.#transaction((db) => this.#spend(db, decided)));
    return isSpent ? (decided.status as "allowed" | "denied") : undefined;
  }

  /** Those of one account, or for the owner those of all, oldest first. */
  waiting(account?: string): Promise<Approval[]> {
    return this.#pending(this.parts.store.reader, { account }).orderBy("id").execute();
  }

  /** `by` is who answers, for the audit log. An `account` answers only for its own callers. */
  async decide(id: string, status: "allowed" | "denied", by: string, account?: string): Promise<Approval> {
    return this.#transaction(async (db) => {
      const approval = isUuid(id) && (await this.#pending(db, { id: id.toLowerCase(), account }).executeTakeFirst());
      if (!approval)
        throw new ToolError("not_found", "No such call is waiting. It may have been answered, or expired.");
      await db
        .updateTable("tw_approvals")
        .set({ status, expiresAt: this.#inMs(LASTS_MS) })
        .where("id", "=", approval.id)
        .execute();
      const tool = status === "allowed" ? "approvals.allow" : "approvals.deny";
      const target = `${approval.tool}: ${approval.caller}`;
      await this.parts.audit.note(
        { caller: by, account: approval.account, tool, target, outcome: "ok", reason: "" },
        db,
      );
      return approval;
    });
  }

  async #add(db: Database, asking: Asking, { id, status }: Pick<Approval, "id" | "status">): Promise<string> {
    const { caller, tool, shown, text } = asking;
    const { account, name } = caller;
    await db.deleteFrom("tw_approvals").where("expiresAt", "<=", this.#inMs(0)).execute();
    const others = db.selectFrom("tw_approvals").select("id").where("account", "=", account).orderBy("expiresAt");
    await this.#spend(db, (await others.execute()).at(-MOST_WAITING));
    const about = { digest: this.#digest(asking), account, caller: name, tool, question: text };
    const row = { id, status, ...about, arguments: JSON.stringify(shown), expiresAt: this.#inMs(LASTS_MS) };
    await db.insertInto("tw_approvals").values(row).execute();
    return id;
  }

  /** Of any callers that race, just one deletes the row. */
  async #spend(db: Database, approval?: Pick<Approval, "id">): Promise<boolean> {
    const deleted = approval && (await db.deleteFrom("tw_approvals").where("id", "=", approval.id).executeTakeFirst());
    return deleted?.numDeletedRows === 1n;
  }

  #digest(asking: Asking): string {
    return signCall(this.parts.key(), "approval", asking).toString("hex");
  }

  #live(db: Database) {
    return db.selectFrom("tw_approvals").selectAll().where("expiresAt", ">", this.#inMs(0));
  }

  #about(db: Database, asking: Asking) {
    return this.#live(db).where("digest", "=", this.#digest(asking));
  }

  #pending(db: Database, equal: Partial<Approval>) {
    return this.#live(db).where((where) => where.and({ ...equal, status: "pending" }));
  }

  #inMs(ms: number): string {
    return new Date(this.parts.now().getTime() + ms).toISOString();
  }

  #transaction<T>(work: (db: Database) => Promise<T>): Promise<T> {
    return this.parts.store.writer.transaction().execute(work);
  }
}
