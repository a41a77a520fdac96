import { basename } from "node:path";
import { allCells, type Cell, type Policy } from "../definition/policy.js";
import type { Host } from "../host/host.js";
import type { Program } from "../pipe/identity/identify-peer.js";
import type { Database, SystemTables } from "../store/tables.js";
import { shorten } from "../text/code-points.js";
import { maskCredentials } from "../text/credentials.js";
import { printable } from "../text/printable.js";
import { ToolError } from "../tool-error.js";
import { earlierVersion } from "./earlier-version.js";
import { holdInstead, isHeld, releaseRevocation } from "./held-revocations.js";
import { cellsOf, knownRole } from "./roles.js";
import { digestOf } from "./secret-token.js";

export type Client = SystemTables["tw_clients"];

export interface ClientIdentity {
  readonly id: string;
  /** What the client calls itself, which proves nothing. */
  readonly label: string;
  readonly program: string;
  readonly path: string;
}

export const UNVERIFIED = "unverified";
const MOST_PENDING = 100;
const REVOKED = { status: "denied", role: null, edits: "{}" } as const;

/** The system says who a client is. Where it cannot, the label at least keeps honest clients apart. */
export function identityOf(program: Program | undefined, claimed: string | undefined): ClientIdentity {
  const name = program ? basename(program.script ?? program.executable) : UNVERIFIED;
  const label = shorten(printable(maskCredentials(claimed?.slice(0, 4096) ?? "")).trim() || name, 60);
  const path = program ? [program.executable, program.script ?? []].flat().join(" ") : UNVERIFIED;
  const id = digestOf(JSON.stringify(program ? [program.executable, program.script] : label)).slice(0, 12);
  return { id, label, program: name, path };
}

export function callerName({ id, label, program }: ClientIdentity): string {
  return `${shorten(label, 20)} (${shorten(program, 24)}) ${id}`;
}

/** The client's row, which its first call makes. */
export async function meetClient(host: Host, identity: ClientIdentity): Promise<Client> {
  const client =
    (await findClient(host, host.store.reader, identity.id)) ??
    (await host.store.writer.transaction().execute((db) => addClient(host, db, identity)));
  // An id is short enough to type, and so too short to stand for the path against someone who searches for a twin.
  if (client.path !== identity.path) throw new ToolError("forbidden", "Another program has this client's id.");
  return client;
}

async function addClient(host: Host, db: Database, { id, label, path }: ClientIdentity): Promise<Client> {
  const raced = await findClient(host, db, id);
  if (raced) return raced;
  const pending = await db
    .selectFrom("tw_clients")
    .select("id")
    .where("status", "=", "pending")
    .orderBy("createdAt")
    .execute();
  const oldest = pending.length >= MOST_PENDING ? pending[0] : undefined;
  if (oldest) await db.deleteFrom("tw_clients").where("id", "=", oldest.id).execute();
  const createdAt = host.now().toISOString();
  const client: Client = { id, name: label, path, status: "pending", role: null, edits: "{}", createdAt };
  await db.insertInto("tw_clients").values(client).execute();
  host.log("info", `${label} (${path}) asks for access. ${await howToApprove(host, client)}`);
  return client;
}

export async function howToApprove(host: Host, client: Client): Promise<string> {
  const approve = (more: string): string => host.commandLine(`clients approve ${client.id}${more}`);
  const earlier = earlierVersion(client, await listClients(host));
  const plainly = `To allow it, the owner can run: ${approve("")}`;
  if (!earlier) return plainly;
  const likeness = `It seems to be ${earlier.name} (${earlier.id}) after an update.`;
  return `${likeness} ${plainly}; or, to give it that client's cells: ${approve(` --like ${earlier.id}`)}`;
}

async function findClient(host: Host, db: Database, id: string): Promise<Client | undefined> {
  const [client] = await host.store.queries.run(db, "client", [id], ([id]) =>
    db.selectFrom("tw_clients").selectAll().where("id", "=", id),
  );
  return client && asItStands(host, client);
}

export async function listClients(host: Host): Promise<Client[]> {
  const clients = host.store.reader.selectFrom("tw_clients").selectAll().orderBy("createdAt").orderBy("id");
  return (await clients.execute()).map((client) => asItStands(host, client));
}

function asItStands(host: Host, client: Client): Client {
  return isHeld(host, "client", client.id) ? { ...client, ...REVOKED } : client;
}

async function requireClient(host: Host, db: Database, id: string): Promise<Client> {
  const client = await findClient(host, db, id.toLowerCase());
  if (client) return client;
  throw new ToolError("not_found", `There is no such client. To list them, run: ${host.commandLine("clients")}`);
}

/** The cells of the client's role, as the owner has since edited them. */
export function clientCells(policy: Policy, client: Client): Set<Cell> {
  if (client.status !== "approved") return new Set();
  const edits: Partial<Record<Cell, boolean>> = JSON.parse(client.edits);
  const ofRole = cellsOf(policy, client.role);
  return new Set(allCells(policy).filter((cell) => edits[cell] ?? ofRole.has(cell)));
}

/** Approving an approved client again changes nothing, unless a role is named: it then has just that role's cells. */
export function approveClient(host: Host, id: string, role?: string): Promise<Client> {
  const { policy } = host.server;
  return changeClient(host, id, (client) => {
    if (client.status === "approved" && role === undefined) return {};
    return {
      status: "approved",
      role: role === undefined ? (policy.defaultRole ?? null) : knownRole(policy, role),
      edits: "{}",
    };
  });
}

/** Approves a client with just the cells that another has now, as when a program's path has changed with an update. */
export function approveClientLike(host: Host, id: string, otherId: string): Promise<Client> {
  return changeClient(host, id, async (_, db) => {
    const other = await findClient(host, db, otherId.toLowerCase());
    if (other?.status === "approved") return { status: "approved", role: other.role, edits: other.edits };
    throw new ToolError("conflict", "The client whose cells were to be carried over is not an approved one.");
  });
}

export async function revokeClient(host: Host, id: string): Promise<Client> {
  const client = await requireClient(host, host.store.reader, id);
  await changeClient(host, id, () => REVOKED).catch((error) => holdInstead(host, "client", id, error));
  return { ...client, ...REVOKED };
}

export function setCells(host: Host, id: string, cells: readonly string[], isGranted: boolean): Promise<Client> {
  const known: readonly string[] = allCells(host.server.policy);
  return changeClient(host, id, (client) => {
    const unknown = cells.filter((cell) => !known.includes(cell));
    if (unknown.length > 0) {
      throw new ToolError(
        "invalid_arguments",
        `There is no cell ${unknown.join(", ")}. The cells are: ${known.join(" ")}`,
      );
    }
    if (client.status !== "approved") {
      throw new ToolError(
        "conflict",
        `This client is ${client.status}. First run: ${host.commandLine(`clients approve ${client.id}`)}`,
      );
    }
    return {
      edits: JSON.stringify({
        ...JSON.parse(client.edits),
        ...Object.fromEntries(cells.map((cell) => [cell, isGranted])),
      }),
    };
  });
}

type Change = (client: Client, db: Database) => Partial<Client> | Promise<Partial<Client>>;

async function changeClient(host: Host, id: string, change: Change): Promise<Client> {
  const stored = await host.store.writer.transaction().execute(async (db) => {
    const client = await requireClient(host, db, id);
    const changed = { ...client, ...(await change(client, db)) };
    await db.updateTable("tw_clients").set(changed).where("id", "=", client.id).execute();
    return changed;
  });
  releaseRevocation(host, "client", id);
  return stored;
}
