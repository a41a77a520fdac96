import { errors, type JWTPayload, type JWTVerifyOptions, jwtVerify } from "jose";
import { ToolError } from "../../base/tool-error.js";
import type { Values } from "../../schema/schema.js";
import { NO_PUBLIC_URL } from "./own-address.js";
import type { KeyParts, KeySet } from "./provider-keys.js";
import { ProviderKeys } from "./provider-keys.js";

/** With a shared secret among them, anyone could sign with a public key as that secret. */
const ASYMMETRIC = [
  ...["RS", "PS", "ES"].flatMap((kind) => [256, 384, 512].map((bits) => kind + bits)),
  "EdDSA",
  "Ed25519",
];
/** A provider whose clock is a little ahead issues tokens that have not begun here. */
const SKEW_SECONDS = 5;

interface Parts extends KeyParts {
  readonly audience?: string;
}

/** The company's authorization server, as the one that vouches for a token. */
export class Provider {
  readonly issuer: string;
  readonly audience: string | undefined;
  readonly #keys: ProviderKeys;

  constructor(private readonly parts: Parts) {
    this.issuer = parts.issuer;
    this.audience = parts.audience;
    this.#keys = new ProviderKeys(parts);
  }

  /** The token's claims, if the provider has signed it for this server. `endpoint` is the default audience. */
  async verify(token: string, endpoint: string | undefined): Promise<Values> {
    const audience = this.audience ?? endpoint;
    if (audience === undefined) throw new Error(NO_PUBLIC_URL);
    const [checks, keys] = [this.checksFor(audience), await this.#keys.current()];
    const claims = await verifyWith(token, keys, checks)
      .catch(async (error) => {
        const newer = isKeyUnknown(error) && (await this.#keys.newerThan(keys));
        return newer ? verifyWith(token, newer, checks) : Promise.reject(error);
      })
      .catch((error) => Promise.reject(new ToolError("unauthorized", whyInvalid(error))));
    if ((claims.exp ?? 0) * 1000 <= this.parts.now().getTime()) throw new ToolError("unauthorized", EXPIRED);
    return claims;
  }

  checksFor(audience: string): JWTVerifyOptions {
    const times = { currentDate: this.parts.now(), clockTolerance: SKEW_SECONDS, requiredClaims: ["exp"] };
    return { issuer: this.issuer, audience, algorithms: ASYMMETRIC, ...times };
  }
}

async function verifyWith(token: string, keys: KeySet, checks: JWTVerifyOptions): Promise<JWTPayload> {
  try {
    return (await jwtVerify(token, keys, checks)).payload;
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    // The token names no key, and the provider has several.
    for await (const key of error) {
      const verified = await jwtVerify(token, key, checks).catch((each) =>
        isKeyUnknown(each) ? undefined : Promise.reject(each),
      );
      if (verified) return verified.payload;
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}

/** A provider may also replace a key and keep its id. */
function isKeyUnknown(error: unknown): boolean {
  return error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWSSignatureVerificationFailed;
}

const EXPIRED = "This token has expired. Sign in again.";

/** Never jose's own words, which may quote the token's header. */
function whyInvalid(error: unknown): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  if (!(error instanceof errors.JWTClaimValidationFailed)) return "This token is not signed by the sign-in provider.";
  if (error.claim === "aud") return "This token is for another audience.";
  if (error.claim === "iss") return "This token is from another issuer.";
  return error.claim === "nbf" ? "This token is not valid yet." : `This token has no valid claim ${error.claim}.`;
}
