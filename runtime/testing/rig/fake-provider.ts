import { generateKeyPairSync } from "node:crypto";
import { SignJWT } from "jose";
import { Provider } from "../../access/oauth/provider.js";
import type { Log } from "../../base/log.js";
import type { Values } from "../../schema/schema.js";

const ISSUER = "https://provider.invalid";
const AUDIENCE = "https://server.invalid/mcp";

/** Stands in for the spec's OAuth provider, which the suite never reaches, and signs whatever it is asked to. */
export class FakeProvider {
  readonly #pair = generateKeyPairSync("ec", { namedCurve: "P-256" });

  constructor(private readonly now: () => Date) {}

  /** The server's real verifier, which finds this one's key by discovery. */
  verifier(log: Log): Provider {
    const keys = [this.#pair.publicKey.export({ format: "jwk" })];
    const fetch = async (url: unknown) =>
      Response.json(String(url).endsWith("/keys") ? { keys } : { issuer: ISSUER, jwks_uri: `${ISSUER}/keys` });
    return new Provider({ issuer: ISSUER, audience: AUDIENCE, fetch, log, now: this.now });
  }

  /** A good token, but for what `claims` says otherwise. */
  sign(claims: Values, forged?: "unsigned" | "with the public key as its secret"): Promise<string> {
    const payload = { iss: ISSUER, aud: AUDIENCE, exp: Math.floor(this.now().getTime() / 1000) + 600, ...claims };
    if (forged === "unsigned") {
      const parts = [{ alg: "none" }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
      return Promise.resolve(`${parts.join(".")}.`);
    }
    const secret = forged && Buffer.from(this.#pair.publicKey.export({ format: "pem", type: "spki" }));
    return new SignJWT(payload)
      .setProtectedHeader({ alg: secret ? "HS256" : "ES256" })
      .sign(secret || this.#pair.privateKey);
  }
}
