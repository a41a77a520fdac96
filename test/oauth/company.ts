import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { SignJWT } from "jose";
import { afterAll } from "vitest";

export const OAUTH = `
      issuer: $config.issuer
      roles: { claim: realm.groups, map: { it-admins: admin, sales: rep } }
      claims: { team: "https://example.org/department" }
      scopes: { "crm:read": [read], "crm:write": [read, create, update, delete] }`;

export const specWith = (oauth = OAUTH, permissions = "") => `specVersion: 1
server:
  name: deals
  version: 1.0.0
  config: { issuer: { type: string, env: ISSUER } }
  http:
    oauth: ${oauth}
records:
  deal: { owned: true, fields: { title: { type: string, summary: true }, team?: { type: string, from: $claims.team } } }
tools:
  add_deal: { description: Add a deal., create: deal }
  get_deal: { description: Read a deal., read: deal }
  list_deals: { description: List deals., list: deal }
  drop_deal: { description: Delete a deal., delete: deal }
permissions:
  claims: { team?: string }
  roles:
    admin: { read: all, create: all, delete: all }
    rep: { read: all, create: all }
${permissions}`;

const servers: ReturnType<typeof createServer>[] = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** Listens on loopback until the test file ends, and gives the address. */
export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function newKey(kid?: string) {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return { kid, publicKey, privateKey };
}

/** A provider that only publishes keys, for tests that make their own tokens. */
export async function keyPublisher(path = "", discovery = `${path}/.well-known/openid-configuration`) {
  const first = newKey("first");
  const state = { keys: [first], isDown: false, keyFetches: 0, requests: 0, document: {} };
  const origin: string = await listen(({ url }, response) => {
    state.requests++;
    if (state.isDown) return void response.destroy();
    if (url === discovery)
      return void response.end(
        JSON.stringify({ issuer: origin + path, jwks_uri: `${origin}/keys`, ...state.document }),
      );
    if (url !== "/keys") return void response.writeHead(404).end();
    state.keyFetches++;
    response.end(
      JSON.stringify({
        keys: state.keys.map(({ kid, publicKey }) => ({ ...publicKey.export({ format: "jwk" }), kid })),
      }),
    );
  });
  const sign = (claims: object, { kid, privateKey } = first) =>
    new SignJWT({ iss: origin + path, exp: Math.floor(Date.now() / 1000) + 86_400, ...claims })
      .setProtectedHeader({ alg: "ES256", kid })
      .sign(privateKey);
  return { issuer: origin + path, state, first, sign };
}

export async function callWith(url: string, token: string | undefined, name: string, args = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      "Content-Type": "application/json",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
  });
  const text = await response.text();
  const challenge = response.headers.get("WWW-Authenticate");
  return { status: response.status, text, challenge, result: JSON.parse(text).result?.structuredContent };
}
