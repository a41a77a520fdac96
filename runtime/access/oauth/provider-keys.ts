import { createLocalJWKSet, type JSONWebKeySet } from "jose";
import type { Log } from "../../base/log.js";
import { ToolError } from "../../base/tool-error.js";
import { isIssuer } from "../../policy/issuer.js";
import type { Values } from "../../schema/schema.js";
import { isValues } from "../../schema/schema.js";

export type KeySet = ReturnType<typeof createLocalJWKSet>;

/** After this, a key that the provider has withdrawn stops working. */
const FRESH_MS = 10 * 60_000;
/** However many tokens name a key that we lack, the provider is asked once in this time. */
const UNKNOWN_KEY_PAUSE_MS = 10_000;
const FAILURE_PAUSE_MS = 2000;
const FETCH_LIMIT_MS = 5000;

export interface KeyParts {
  readonly issuer: string;
  readonly fetch: typeof fetch;
  readonly log: Log;
  now(): Date;
}

/**
 * The provider's public keys, found by discovery. jose's own remote set forgets its keys when they are old and cannot
 * be fetched, and asks again for every token while the provider is down.
 */
export class ProviderKeys {
  #keys: KeySet | undefined;
  #loading: Promise<void> | undefined;
  #isFailing = false;
  #dueAt = Number.NEGATIVE_INFINITY;
  #unknownDueAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly parts: KeyParts) {}

  async current(): Promise<KeySet> {
    const loading = this.#time() >= this.#dueAt ? this.#load() : undefined;
    // A provider that is known to be down holds up no caller whose key we may have.
    if (!this.#keys || !this.#isFailing) await loading;
    if (this.#keys) return this.#keys;
    throw new ToolError("unavailable", "The sign-in provider's keys cannot be fetched. Try again.");
  }

  /** For a token that `tried` could not verify: newer keys, if it is time to ask and there are any. */
  async newerThan(tried: KeySet): Promise<KeySet | undefined> {
    if (this.#keys === tried && this.#time() >= this.#unknownDueAt) {
      this.#unknownDueAt = this.#time() + UNKNOWN_KEY_PAUSE_MS;
      void this.#load();
    }
    await this.#loading;
    return this.#keys === tried ? undefined : this.#keys;
  }

  #load(): Promise<void> {
    this.#loading ??= this.#fetchKeys()
      .then(
        (keys) => {
          [this.#keys, this.#isFailing, this.#dueAt] = [keys, false, this.#time() + FRESH_MS];
        },
        (error) => {
          const cause = error.cause?.code ?? error.cause?.message;
          const why = `${error.message}${cause ? ` (${cause})` : ""}`;
          if (!this.#isFailing) this.parts.log("warn", `The keys of ${this.parts.issuer} cannot be fetched: ${why}.`);
          this.#isFailing = true;
          this.#dueAt = this.#time() + (this.#keys ? UNKNOWN_KEY_PAUSE_MS : FAILURE_PAUSE_MS);
        },
      )
      .finally(() => {
        this.#loading = undefined;
      });
    return this.#loading;
  }

  async #fetchKeys(): Promise<KeySet> {
    const { issuer, fetch } = this.parts;
    const signal = AbortSignal.timeout(FETCH_LIMIT_MS);
    const read = async (url: string): Promise<Values | undefined> => {
      const response = await fetch(url, { signal, redirect: "manual", headers: { Accept: "application/json" } });
      const body: unknown = await response.json().catch(() => undefined);
      return response.ok && isValues(body) ? body : undefined;
    };
    let address: unknown;
    for (const url of discoveryAddresses(issuer)) {
      const found = await read(url);
      if (found?.issuer === undefined) continue;
      if (found.issuer !== issuer)
        throw new Error(`it calls itself ${JSON.stringify(found.issuer)}, and the spec's issuer must be just that`);
      address = found.jwks_uri;
      if (address !== undefined) break;
    }
    if (typeof address !== "string") throw new Error("it has no discovery document with a jwks_uri");
    const isSafe =
      address.startsWith("https://") || (issuer.startsWith("http://") && isIssuer(address.replace(/\?.*/, "")));
    if (!isSafe) throw new Error("its jwks_uri is not HTTPS");
    const set = await read(address);
    if (!set) throw new Error("its jwks_uri gives no keys");
    return createLocalJWKSet(set as unknown as JSONWebKeySet);
  }

  #time(): number {
    return this.parts.now().getTime();
  }
}

/** OpenID Connect puts its name after an issuer's path, and RFC 8414 before it. */
function discoveryAddresses(issuer: string): Set<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  return new Set([
    `${origin}${path}/.well-known/openid-configuration`,
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
  ]);
}
