import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import { allCells, type Cell, type Policy } from "../definition/policy.js";
import type { Site } from "../definition/site.js";
import { editedCells } from "../policy/roles.js";
import { pick } from "../schema/schema.js";
import type { Store } from "../store/store.js";
import type { Database, SystemTables } from "../store/tables.js";
import type { ClaimChanges } from "./claims.js";
import { withClaims } from "./claims.js";
import type { ClientIdentity } from "./client-identity.js";
import { earlierVersion } from "./earlier-version.js";
import { holdInstead, isHeld, releaseRevocation } from "./held-revocations.js";
import { knownRole } from "./roles.js";

export type Client = SystemTables["tw_clients"];

type Change = (client: Client, db: Database) => Partial<Client> | Promise<Partial<Client>>;

const MOST_PENDING = 100;
/** Its role and edits stay, for when it is allowed again. */
const REVOKED = { status: "denied" } as const;

/** The programs that have called over the pipe, and what the owner has decided for each. */
export class Clients {
  constructor(private readonly parts: { store: Store; policy: Policy; site: Site; log: Log; now(): Date }) {}

  /** The client's row, which its first call makes. */
  async meet(identity: ClientIdentity): Promise<Client> {
    const { reader, writer } = this.parts.store;
    const client =
      (await this.#find(reader, identity.id)) ?? (await writer.transaction().execute((db) => this.#add(db, identity)));
    // An id is short enough to type, and so too short to stand for the path against someone who searches for a twin.
    if (client.path !== identity.path) throw new ToolError("forbidden", "Another program has this client's id.");
    return client;
  }

  async list(): Promise<Client[]> {
    const clients = this.parts.store.reader.selectFrom("tw_clients").selectAll().orderBy("createdAt").orderBy("id");
    return (await clients.execute()).map((client) => this.#asItStands(client));
  }

  cellsOf(client: Client): Set<Cell> {
    return client.status === "approved" ? this.cellsOnApproval(client) : new Set();
  }

  /** What `approve` without a role leaves it with. */
  cellsOnApproval(client: Client): Set<Cell> {
    return editedCells(this.parts.policy, this.#roleOnApproval(client), JSON.parse(client.edits));
  }

  async howToApprove(client: Client): Promise<string> {
    const approve = (more: string): string => this.parts.site.commandLine(`clients approve ${client.id}${more}`);
    const earlier = earlierVersion(client, await this.list());
    const plainly = `To allow it, the owner can run: ${approve("")}`;
    if (!earlier) return plainly;
    const likeness = `It seems to be ${earlier.name} (${earlier.id}) after an update.`;
    return `${likeness} ${plainly}; or, to give it that client's cells: ${approve(` --like ${earlier.id}`)}`;
  }

  /** With a role, it has just that role's cells. Without, it has those that it last had, or else the default role's. */
  approve(id: string, role?: string, claims?: ClaimChanges): Promise<Client> {
    return this.#change(id, (client) => ({
      status: "approved",
      ...(role === undefined
        ? { role: this.#roleOnApproval(client) }
        : { role: knownRole(this.parts.policy, role), edits: "{}" }),
      ...(claims && { claims: withClaims(client, claims) }),
    }));
  }

  setClaims(id: string, changes: ClaimChanges): Promise<Client> {
    return this.#change(id, (client) => ({ claims: withClaims(client, changes) }));
  }

  /** Approves a client with just the cells and claims that another has now, as when a program's path has changed with an update. */
  approveLike(id: string, otherId: string): Promise<Client> {
    return this.#change(id, async (_, db) => {
      const other = await this.#find(db, otherId.toLowerCase());
      if (other?.status === "approved") return pick({ ...other }, ["status", "role", "edits", "claims"]);
      throw new ToolError("conflict", "The client whose cells were to be carried over is not an approved one.");
    });
  }

  async revoke(id: string): Promise<Client> {
    const client = await this.#require(this.parts.store.reader, id);
    await this.#change(id, () => REVOKED).catch((error) => holdInstead(this.parts.site, "client", id, error));
    return { ...client, ...REVOKED };
  }

  setCells(id: string, cells: readonly string[], isGranted: boolean): Promise<Client> {
    const known: readonly string[] = allCells(this.parts.policy);
    return this.#change(id, (client) => {
      const unknown = cells.filter((cell) => !known.includes(cell)).join(", ");
      if (unknown)
        throw new ToolError("invalid_arguments", `There is no cell ${unknown}. The cells are: ${known.join(" ")}`);
      if (client.status !== "approved") {
        const approve = this.parts.site.commandLine(`clients approve ${client.id}`);
        throw new ToolError("conflict", `This client is ${client.status}. First run: ${approve}`);
      }
      const edits = Object.fromEntries(cells.map((cell) => [cell, isGranted]));
      return { edits: JSON.stringify({ ...JSON.parse(client.edits), ...edits }) };
    });
  }

  #roleOnApproval({ status, role, edits }: Client): string | null {
    const hasMatrix = status === "approved" || role !== null || edits !== "{}";
    return hasMatrix ? role : (this.parts.policy.defaultRole ?? null);
  }

  async #add(db: Database, { id, label, path }: ClientIdentity): Promise<Client> {
    const raced = await this.#find(db, id);
    if (raced) return raced;
    const waiting = db.selectFrom("tw_clients").select("id").where("status", "=", "pending").orderBy("createdAt");
    const oldest = (await waiting.execute()).at(-MOST_PENDING);
    if (oldest) await db.deleteFrom("tw_clients").where("id", "=", oldest.id).execute();
    const createdAt = this.parts.now().toISOString();
    const client: Client = { id, name: label, path, status: "pending", role: null, edits: "{}", createdAt };
    await db.insertInto("tw_clients").values(client).execute();
    this.parts.log("info", `${label} (${path}) asks for access. ${await this.howToApprove(client)}`);
    return client;
  }

  async #find(db: Database, id: string): Promise<Client | undefined> {
    const [client] = await this.parts.store.queries.run(db, "client", [id], ([id]) =>
      db.selectFrom("tw_clients").selectAll().where("id", "=", id),
    );
    return client && this.#asItStands(client);
  }

  async #require(db: Database, id: string): Promise<Client> {
    const client = await this.#find(db, id.toLowerCase());
    if (client) return client;
    const list = this.parts.site.commandLine("clients");
    throw new ToolError("not_found", `There is no such client. To list them, run: ${list}`);
  }

  #asItStands(client: Client): Client {
    return isHeld(this.parts.site, "client", client.id) ? { ...client, ...REVOKED } : client;
  }

  async #change(id: string, change: Change): Promise<Client> {
    const stored = await this.parts.store.writer.transaction().execute(async (db) => {
      const client = await this.#require(db, id);
      const changed = { ...client, ...(await change(client, db)) };
      await db.updateTable("tw_clients").set(changed).where("id", "=", client.id).execute();
      return changed;
    });
    releaseRevocation(this.parts.site, "client", id);
    return stored;
  }
}
