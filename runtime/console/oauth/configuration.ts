import { createHmac, createPrivateKey } from "node:crypto";
import type { Request } from "express";
import { type ClientMetadata, type Configuration, errors, type JWK } from "oidc-provider";
import { type OAuthGrants, OWN_SCOPE } from "../../access/oauth/grants.js";
import type { ConsoleParts } from "../parts.js";
import { adapterOf } from "./adapter.js";

export const ROUTES = {
  authorization: "/oauth/authorize",
  token: "/oauth/token",
  registration: "/oauth/register",
  revocation: "/oauth/revoke",
  jwks: "/oauth/keys",
} as const;

const HOUR_SECONDS = 3600;
const CONSENT_SECONDS = 15 * 60;
/** What comes before the 32 bytes of an Ed25519 key in PKCS #8. */
const ED25519_START = Buffer.from("302e020100300506032b657004220420", "hex");
const OFF = { enabled: false };

/** The authorization code flow with PKCE, refresh and revocation, for the one endpoint at `address`, and no more. */
export function configurationOf(parts: ConsoleParts, grants: OAuthGrants, address: string): Configuration {
  const { command, http } = parts.server.catalogue;
  const endpoint = address + http?.path;
  // Derived from the store's own key, so that replicas and restarts agree with nothing more to keep.
  const derived = (use: string): Buffer =>
    createHmac("sha256", parts.recordStore.cursorKey()).update(`oauth ${use}`).digest();
  const key = createPrivateKey({
    key: Buffer.concat([ED25519_START, derived("signing")]),
    format: "der",
    type: "pkcs8",
  });
  return {
    adapter: (kind: string) => adapterOf(grants, kind),
    routes: ROUTES,
    jwks: { keys: [key.export({ format: "jwk" }) as JWK] },
    cookies: {
      keys: [derived("cookies").toString("hex")],
      names: { session: `${command}_oauth`, interaction: `${command}_consent`, resume: `${command}_resume` },
    },
    responseTypes: ["code"],
    scopes: [OWN_SCOPE],
    pkce: { required: () => true },
    clientAuthMethods: ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"],
    clientDefaults: { grant_types: ["authorization_code", "refresh_token"], id_token_signed_response_alg: "EdDSA" },
    extraClientMetadata: { properties: ["client_name"], validator: (_, __, ___, metadata) => fitClient(metadata) },
    clientBasedCORS: (_, origin, { redirectUris = [] }) =>
      origin !== "null" &&
      (http?.allowedOrigins.includes(origin) || redirectUris.some((uri) => new URL(uri).origin === origin)),
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    interactions: { url: (_, { uid }) => `${address}/consent/${uid}` },
    expiresWithSession: () => false,
    issueRefreshToken: (_, client) => client.grantTypeAllowed("refresh_token"),
    rotateRefreshToken: true,
    revokeGrantPolicy: () => true,
    ttl: {
      AccessToken: HOUR_SECONDS,
      IdToken: HOUR_SECONDS,
      Interaction: CONSENT_SECONDS,
      Session: CONSENT_SECONDS,
      // Each grant is given its own end, by the person who consents.
      Grant: HOUR_SECONDS,
      RefreshToken: ({ oidc }) => Math.max(1, oidc.entities.Grant?.remainingTTL ?? 0),
    },
    features: {
      devInteractions: OFF,
      dPoP: OFF,
      pushedAuthorizationRequests: OFF,
      rpInitiatedLogout: OFF,
      userinfo: OFF,
      registration: { enabled: true, issueRegistrationAccessToken: false },
      clientIdMetadataDocument: {
        enabled: true,
        ack: "draft-03",
        allowFetch: (context) =>
          grants.limitBeginnings((context?.req as Request | undefined)?.ip ?? "").then(
            () => true,
            () => false,
          ),
      },
      revocation: { enabled: true, allowedPolicy: (_, client, token) => token.clientId === client.clientId },
      resourceIndicators: {
        enabled: true,
        defaultResource: () => endpoint,
        useGrantedResource: () => true,
        getResourceServerInfo({ oidc }, resource) {
          // Later, a client can name only what it was granted, which may be this store under an earlier address.
          if (oidc.route === "authorization" && ![endpoint, address].includes(resource.replace(/\/$/, "")))
            throw new errors.InvalidTarget(`the only resource is ${endpoint}`);
          return { scope: OWN_SCOPE, accessTokenFormat: "opaque" };
        },
      },
    },
  };
}

function fitClient(metadata: ClientMetadata): void {
  // Clients name the scopes and grants that they use with any server, and would be refused for those that we lack.
  delete metadata.scope;
  if (Array.isArray(metadata.grant_types))
    metadata.grant_types = metadata.grant_types.filter(
      (type) => type === "authorization_code" || type === "refresh_token",
    );
  // Whatever it says of itself: this type allows plain HTTP only on loopback, and there with any port.
  metadata.application_type = "native";
}
