import type { Account } from "../../access/accounts.js";
import { type ClientIdentity, identityOf, type Program } from "../../access/client-identity.js";
import { disablePipe, enablePipe } from "../../access/pipe-token.js";
import type { Token } from "../../access/tokens.js";
import { OWNER_ACCOUNT } from "../../definition/identify.js";
import type { Cell } from "../../definition/policy.js";
import type { Host } from "../../host/host.js";
import type { Values } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import { mapped } from "../oracle/fields.js";
import type { Standing } from "../steps/claims.js";
import type { Tested } from "../tested.js";
import type { Transport } from "./channels.js";
import { type Controls, LASTING_DAYS } from "./stand-in.js";

/** Over HTTP each seat is an account. Over the pipe each is a client, and both act for the owner. */
export type Seat = 0 | 1;

export interface Actor {
  readonly seat: Seat;
  readonly role: string;
  /** Held in place of the role's. */
  readonly cells?: readonly Cell[];
  /** By default, that of its seat. */
  readonly standing?: Standing;
  /** The switches that are off. All others are on. */
  readonly off?: readonly string[];
}

export const ACCOUNTS = ["ada", "bob"] as const;

export function accountOf(transport: Transport, seat: Seat): string {
  return transport === "http" ? ACCOUNTS[seat] : OWNER_ACCOUNT;
}

export function programOf(seat: Seat): Program {
  return { executable: `/conformance/client-${seat}` };
}

export function clientOf(seat: Seat): ClientIdentity {
  return identityOf(programOf(seat), "conformance");
}

/** Does what a server's owner does, through the functions behind the owner's commands. */
export class Owner {
  readonly #accounts: Account[] = [];
  readonly #tokens = new Map<string, string>();
  /** What each client and each switch was last set to, so that nothing is written twice. */
  readonly #standing = new Map<Seat | string, unknown>();
  #pipeToken: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly tested: Tested,
    private readonly controls: Controls,
  ) {}

  async addAccounts(): Promise<void> {
    const [role] = this.tested.roles.keys();
    for (const name of ACCOUNTS) this.#accounts.push(await this.host.accounts.add(name, crypto.randomUUID(), role));
  }

  /** Arranges that the actor's next call has just its cells and switches, and these claims. It returns the token to send. */
  async arrange(transport: Transport, actor: Actor, claims: Values = {}): Promise<string> {
    const { seat, role, cells, off = [] } = actor;
    for (const name of Object.keys(this.tested.switches)) {
      await this.#keep(name, !off.includes(name), () => this.host.switches.set(name, !off.includes(name)));
    }
    this.controls.recast = transport === "http" && cells ? { role, cells } : undefined;
    const changes = mapped(this.tested.claims.properties, (_, name) => own(claims, name));
    if (transport === "pipe") {
      await this.#keep(seat, `${role} ${cells} ${JSON.stringify(claims)}`, () => this.#approve(actor, changes));
      this.#pipeToken ??= enablePipe(this.host.site.data, this.host.server.policy.tokens.prefix);
      return this.#pipeToken;
    }
    await this.#keep(`claims of ${seat}`, JSON.stringify(claims), async () => {
      this.#accounts[seat] = await this.host.accounts.setClaims(this.#accounts[seat] as Account, changes);
    });
    const token = this.#tokens.get(`${seat} ${role}`) ?? (await this.newToken(actor, LASTING_DAYS))[0];
    this.#tokens.set(`${seat} ${role}`, token);
    return token;
  }

  newToken({ seat, role }: Actor, days: number): Promise<[string, Token]> {
    return this.host.tokens.create({ ...(this.#accounts[seat] as Account), role }, { name: "conformance", days });
  }

  // Each of these lasts until the next `arrange`.

  disable(): void {
    disablePipe(this.host.site.data);
    this.#pipeToken = undefined;
  }

  async revoke(seat: Seat): Promise<void> {
    await this.host.clients.revoke(clientOf(seat).id);
    this.#standing.delete(seat);
  }

  /** The client becomes one that the owner has never seen. */
  async forget(seat: Seat): Promise<void> {
    await this.host.store.writer.deleteFrom("tw_clients").where("id", "=", clientOf(seat).id).execute();
    this.#standing.delete(seat);
  }

  async #approve({ seat, role, cells }: Actor, claims: Values): Promise<void> {
    const { id } = await this.host.clients.meet(clientOf(seat));
    await this.host.clients.approve(id, role, claims);
    if (!cells) return;
    const ofRole = this.tested.roles.get(role) ?? [];
    const granted = cells.filter((cell) => !ofRole.includes(cell));
    const denied = ofRole.filter((cell) => !cells.includes(cell));
    if (granted.length > 0) await this.host.clients.setCells(id, granted, true);
    if (denied.length > 0) await this.host.clients.setCells(id, denied, false);
  }

  async #keep(key: Seat | string, state: unknown, set: () => Promise<void>): Promise<void> {
    if (this.#standing.get(key) === state) return;
    await set();
    this.#standing.set(key, state);
  }
}
