import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../base/tool-error.js";
import { within } from "../base/within.js";
import type { Caller, Sender } from "../core/caller.js";
import type { Credentials } from "../core/request.js";
import { type Identify, type Identity, OWNER_ACCOUNT } from "../definition/identify.js";
import type { OAuthPolicy } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { cellsOf, hasRole } from "../policy/roles.js";
import { printable } from "../text/printable.js";
import { isoTime } from "../text/times.js";
import { storedClaims } from "./claims.js";
import { type ClientIdentity, callerName } from "./client-identity.js";
import type { Clients } from "./clients.js";
import type { ScopedCaller } from "./oauth/ask-for-scopes.js";
import type { Challenge } from "./oauth/challenge.js";
import { CHALLENGES } from "./oauth/challenge.js";
import type { OAuthGrants } from "./oauth/grants.js";
import type { Provider } from "./oauth/provider.js";
import { senderOf, standingOf } from "./oauth/provider-caller.js";
import { checkPipeToken } from "./pipe-token.js";
import { suspensionOf } from "./suspensions.js";
import type { Token, Tokens } from "./tokens.js";

const STRANGER: Sender = { name: "unknown", account: "" };
const IDENTIFY_LIMIT_MS = 10_000;
const APPROVAL_POLL_MS = 100;
/** It fits an indexed column, and a leading `@` is kept for the pipe owner's account. */
const ACCOUNT = /^[^@\s](?:.{0,253}\S)?$/su;

interface Parts {
  readonly server: ServerDefinition;
  readonly site: Site;
  readonly tokens: Tokens;
  readonly clients: Clients;
  /** How long a new client's call is held while the owner decides. */
  readonly approvalWaitMs: number;
  now(): Date;
}

/** Each way in which a caller is identified. All else about admitting one is the same for them all. */
export class Callers {
  /** Set by a host that serves a spec with `oauth`. */
  provider: Provider | undefined;
  /** Set by a host that is its own authorization server. */
  grants: OAuthGrants | undefined;

  constructor(private readonly parts: Parts) {}

  ofRequest(request: IncomingMessage): Credentials {
    const identify = this.parts.server.extension?.identify;
    const { oauth } = this.parts.server.policy;
    const secret = request.headers.authorization?.match(/^bearer +(\S+)$/i)?.[1];
    // The server's own tokens have no dot.
    if (oauth && this.provider && secret?.split(".").length === 3)
      return this.#ofProvider(this.provider, oauth, secret, CHALLENGES.get(request));
    return identify ? this.#ofIdentify(identify, request) : this.ofToken(secret);
  }

  ofToken(secret: string | undefined): Credentials {
    const { tokens } = this.parts;
    const credentials = {
      sender: STRANGER,
      identify: async (): Promise<Caller> => {
        const token =
          secret === undefined ? undefined : ((await tokens.find(secret)) ?? (await this.grants?.behind(secret)));
        if (!token) throw new ToolError("unauthorized", "Send a valid token as `Authorization: Bearer TOKEN`.");
        const identity = { account: token.account, role: token.role, claims: storedClaims(token) };
        const [caller, now] = [this.#callerOf(identity, `${token.account} (${token.name})`), this.parts.now()];
        credentials.sender = caller;
        const refusal = whyRefused(token, now);
        if (refusal) throw new ToolError("unauthorized", refusal);
        tokens.noteUse(token, now);
        return Object.assign(caller, { credential: token.id });
      },
    };
    return credentials;
  }

  /** A program on the pipe, which must have the pipe's token and then the owner's approval. */
  ofClient(identity: ClientIdentity, token: string | undefined, isGivenUp: () => boolean): Credentials {
    const { server, site, clients, approvalWaitMs } = this.parts;
    const sender = { name: callerName(identity), account: OWNER_ACCOUNT };
    return {
      sender,
      checkGate: () => checkPipeToken(site, token, server.catalogue.pipe?.tokenEnv),
      async identify(checkGates) {
        const deadline = performance.now() + approvalWaitMs;
        let client = await clients.meet(identity);
        while (client.status === "pending" && performance.now() < deadline && !isGivenUp()) {
          await sleep(APPROVAL_POLL_MS);
          checkGates();
          client = await clients.meet(identity);
        }
        if (client.status === "approved") {
          const [cells, claims] = [clients.cellsOf(client), storedClaims(client)];
          return { ...sender, role: client.role ?? "", cells, claims, rateKey: `client:${client.id}` };
        }
        const how = await clients.howToApprove(client);
        if (client.status === "denied") throw new ToolError("forbidden", `The owner has denied this client. ${how}`);
        throw new ToolError("approval_pending", `This client is not approved yet. ${how}`);
      },
    };
  }

  /** Someone whom this process has identified itself, by `way`. */
  known(identity: Identity, way: string): Credentials {
    const caller = this.#callerOf(identity, `${identity.account} (${way})`);
    return { sender: caller, identify: () => caller };
  }

  #ofProvider(provider: Provider, oauth: OAuthPolicy, secret: string, challenge: Challenge | undefined): Credentials {
    const credentials = {
      sender: STRANGER,
      identify: async (): Promise<ScopedCaller> => {
        const token = await provider.verify(secret, challenge?.endpoint);
        const sender = senderOf(oauth, token);
        credentials.sender = sender;
        const standing = standingOf(this.parts.server.policy, oauth, token);
        return { ...sender, ...standing, rateKey: `account:${sender.account}`, challenge };
      },
      secrets: () => [secret],
    };
    return credentials;
  }

  #ofIdentify(identify: Identify, request: IncomingMessage): Credentials {
    const tooLate = () => new ToolError("unavailable", "The sign-in check did not answer in time. Try again.");
    const credentials = {
      sender: STRANGER,
      identify: async (): Promise<Caller> => {
        const identity = await within(IDENTIFY_LIMIT_MS, Promise.resolve(identify(request)), tooLate);
        if (!identity) throw new ToolError("unauthorized", "Sign in, and send your credentials with each request.");
        const caller = this.#callerOf(identity, checkedAccount(identity));
        credentials.sender = caller;
        if (hasRole(this.parts.server.policy, caller.role)) return caller;
        throw new ToolError("forbidden", "Your sign-in gives a role that this server does not have. Ask its owner.");
      },
      secrets(): string[] {
        const { authorization = "", cookie = "" } = request.headers;
        const cookies = cookie.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1).trim());
        return [authorization.replace(/^\S+ +/, ""), ...cookies];
      },
    };
    return credentials;
  }

  #callerOf({ account, role, claims }: Identity, name: string): Caller {
    return {
      name,
      account,
      role,
      claims,
      cells: cellsOf(this.parts.server.policy, role),
      rateKey: `account:${account}`,
    };
  }
}

function whyRefused(token: Token, now: Date): string | undefined {
  if (!token.revokedAt)
    return token.expiresAt <= isoTime(now) ? "This token has expired. Create a new one." : undefined;
  switch (suspensionOf(token)) {
    case "disabled":
      return "This token's account is disabled. Ask the server's owner.";
    case "beyondRole":
      return `This token has the role ${token.role}, which allows more than its account's new role. Create a new one.`;
    default:
      return "This token was revoked. Create a new one.";
  }
}

function checkedAccount({ account }: Identity): string {
  if (typeof account === "string" && ACCOUNT.test(account) && printable(account) === account) return account;
  throw new Error(
    "`identify` must return an account of 1 to 255 printable characters, with no @ first and no space at either end.",
  );
}
