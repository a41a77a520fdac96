import { createHash } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { server as raindrop } from "../../generated/raindrop/server.js";
import { MOST_IN_A_GRANT, MOST_OF_STRANGERS } from "../../runtime/access/oauth/grants.js";
import { csrfTokenOf } from "../../runtime/access/sessions.js";
import { digestOf } from "../../runtime/base/secret-token.js";
import { type Listening, listenHttp } from "../../runtime/host/listen-http.js";
import { copyOf } from "../fixtures/released.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { toolwright } from "../harness/processes.js";
import { PASSWORD } from "../harness/server.js";
import { callWith, newKey, specWith } from "../oauth/company.js";

const VERIFIER = "v".repeat(50);
const REDIRECT = "https://chat.example/callback";
const INVALID_GRANT = { status: 400, error: "invalid_grant" };
type Fields = Record<string, string>;

describe("the server as its own authorization server", () => {
  let running: Awaited<ReturnType<typeof hostOf>>;
  let web: Listening;
  let client_id: string;
  let people = 0;

  beforeAll(async () => {
    running = await hostOf(helpdesk);
    web = await listenHttp(running.host, { port: 0, hostname: "127.0.0.1", oauth: true });
    ({ client_id } = await register());
  });
  afterAll(async () => {
    await web.close();
    expect(running.logged).toEqual([]);
  });

  async function post(path: string, body: string | URLSearchParams, headers = {}) {
    const response = await fetch(web.address + path, { method: "POST", body, headers });
    const text = await response.text();
    return { status: response.status, ...(text.startsWith("{") && JSON.parse(text)) };
  }
  const register = (metadata = {}) =>
    post(
      "/oauth/register",
      JSON.stringify({ redirect_uris: [REDIRECT], token_endpoint_auth_method: "none", ...metadata }),
      { "Content-Type": "application/json" },
    );
  const token = (fields: Fields) => post("/oauth/token", new URLSearchParams({ client_id, ...fields }));
  const exchange = (code: string, fields: Fields = {}) =>
    token({ grant_type: "authorization_code", code, code_verifier: VERIFIER, redirect_uri: REDIRECT, ...fields });
  const refresh = ({ refresh_token = "" }: Fields) => token({ grant_type: "refresh_token", refresh_token });
  const statusOf = async ({ access_token }: Fields) =>
    (await callWith(`${web.address}/mcp`, access_token, "list_tickets")).status;

  /** A new account's browser, which follows redirects only within the server. */
  async function person() {
    const account = await running.host.accounts.add(`person${people++}`, PASSWORD, "agent");
    const session = await running.host.sessions.start("session", account.name, 86_400_000);
    const cookies = new Map([["helpdesk_session", session.secret]]);
    const go = async (url: string, form?: Fields): Promise<{ status: number; url: string; text: string }> => {
      const headers = { Accept: "text/html", Cookie: [...cookies].map((pair) => pair.join("=")).join("; ") };
      const response = await fetch(url, {
        method: form ? "POST" : "GET",
        body: form && new URLSearchParams(form),
        headers,
        redirect: "manual",
      });
      for (const [, name = "", value = ""] of response.headers
        .getSetCookie()
        .map((line) => /(.*?)=([^;]*)/.exec(line) ?? []))
        cookies.set(name, value);
      const [text, location] = [await response.text(), response.headers.get("Location")];
      const next = location === null ? url : new URL(location, url).href;
      return location && next.startsWith(`${web.address}/`) ? go(next) : { status: response.status, url: next, text };
    };
    const ask = (fields: Fields = {}) => {
      const pkce = {
        code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
        code_challenge_method: "S256",
      };
      return go(
        `${web.address}/oauth/authorize?${new URLSearchParams({ client_id, response_type: "code", redirect_uri: REDIRECT, ...pkce, ...fields })}`,
      );
    };
    const allow = (url: string, form: Fields = {}) =>
      go(url, { _csrf: csrfTokenOf(session), answer: "allow", days: "30", ...form });
    const code = async (fields?: Fields) =>
      new URL((await allow((await ask(fields)).url)).url).searchParams.get("code") ?? "none";
    return { account, ask, allow, code, tokens: async () => exchange(await code()) };
  }

  test("a code works once, and its second use ends what the first got", async () => {
    const code = await (await person()).code();
    const tokens = await exchange(code);
    expect(await statusOf(tokens)).toBe(200);
    expect(await exchange(code)).toMatchObject(INVALID_GRANT);
    expect([await statusOf(tokens), await refresh(tokens)]).toMatchObject([401, INVALID_GRANT]);
    const raced = await (await person()).code();
    const replies = await Promise.all(Array.from({ length: 6 }, () => exchange(raced)));
    expect(replies.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(1);
  });

  test("a code needs its verifier, its redirect and its client, and is no access token", async () => {
    const code = await (await person()).code();
    const wrong: Fields[] = [
      { code_verifier: "w".repeat(50) },
      { code_verifier: "" },
      { redirect_uri: `${REDIRECT}2` },
      { client_id: (await register()).client_id },
    ];
    for (const fields of wrong) expect(await exchange(code, fields)).toMatchObject(INVALID_GRANT);
    expect(await statusOf({ access_token: code })).toBe(401);
    const { status, refresh_token } = await exchange(code);
    expect([status, await statusOf({ access_token: refresh_token })]).toEqual([200, 401]);
  });

  test("nobody is sent to a redirect that was not registered", async () => {
    const { ask } = await person();
    for (const redirect_uri of ["https://other.example/callback", `${REDIRECT}/more`, `${REDIRECT}?a=b`]) {
      const { status, url, text } = await ask({ redirect_uri });
      expect([status, new URL(url).origin, text]).toEqual([
        400,
        web.address,
        expect.stringContaining("invalid_redirect_uri"),
      ]);
    }
    for (const uri of ["http://chat.example/callback", "javascript:alert(1)", "data:text/html,a"])
      expect(await register({ redirect_uris: [uri], application_type: "web" })).toMatchObject({ status: 400 });
    expect(await register({ redirect_uris: ["cursor://app/callback"], scope: "theirs" })).toMatchObject({
      status: 201,
    });
  });

  test.each([
    [{ code_challenge: "", code_challenge_method: "" }, "invalid_request"],
    [{ code_challenge_method: "plain" }, "invalid_request"],
    [{ resource: "https://other.example/mcp" }, "invalid_target"],
    [{ response_type: "token" }, "unsupported_response_type"],
    [{ prompt: "none" }, "login_required"],
  ])("a request with %j is refused", async (fields, error) => {
    const { ask, tokens } = await person();
    await tokens();
    expect((await ask(fields)).url).toContain(`error=${error}`);
  });

  test("consent needs the form's token, the browser that asked, and a role within the account's", async () => {
    const [ada, bob] = [await person(), await person()];
    const { url } = await ada.ask();
    await bob.ask();
    const refused = [
      await ada.allow(url, { _csrf: "" }),
      await bob.allow(url),
      await ada.allow(url, { role: "supervisor" }),
    ];
    expect(refused.map(({ status }) => status)).toEqual([403, 404, 403]);
    expect((await ada.allow(url)).url).toContain("code=");
    expect((await ada.allow(url)).status).toBe(404);
    expect(await running.host.tokens.list(ada.account.name)).toHaveLength(1);
  });

  test("a client with a secret must send it, and may ask for OpenID's scopes", async () => {
    const { client_id, client_secret } = await register({ token_endpoint_auth_method: "client_secret_post" });
    const code = await (await person()).code({ client_id, scope: "openid offline_access theirs", prompt: "consent" });
    const kept = await running.host.store.reader.selectFrom("tw_oauth").selectAll().execute();
    for (const secret of [client_secret, code]) expect(JSON.stringify(kept)).not.toContain(secret);
    expect(await exchange(code, { client_id, client_secret: digestOf(client_secret) })).toMatchObject({ status: 401 });
    expect(await statusOf(await exchange(code, { client_id, client_secret }))).toBe(200);
  });

  test("a client with a key of its own proves itself once with each assertion", async () => {
    const { publicKey, privateKey } = newKey();
    const jwks = { keys: [publicKey.export({ format: "jwk" })] };
    const { client_id } = await register({ token_endpoint_auth_method: "private_key_jwt", jwks });
    const claims = { iss: client_id, sub: client_id, aud: web.address, jti: "once" };
    const client_assertion = await new SignJWT(claims)
      .setProtectedHeader({ alg: "ES256" })
      .setExpirationTime("1m")
      .sign(privateKey);
    const proof = {
      client_id,
      client_assertion,
      client_assertion_type: "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
    };
    const { code } = await person();
    expect(await statusOf(await exchange(await code({ client_id }), proof))).toBe(200);
    expect(await exchange(await code({ client_id }), proof)).toMatchObject({ error: "invalid_client" });
  });

  test("refresh tokens rotate, and an old one ends the grant", async () => {
    const { account, tokens } = await person();
    const first = await tokens();
    const second = await refresh(first);
    expect([await statusOf(second), await refresh(first)]).toMatchObject([200, INVALID_GRANT]);
    expect([await statusOf(second), await refresh(second), await running.host.tokens.list(account.name)]).toMatchObject(
      [401, INVALID_GRANT, []],
    );
  });

  test("a grant follows its account, and its own client can revoke it", async () => {
    const { accounts } = running.host;
    const [ada, bob] = [await person(), await person()];
    const [hers, his] = [await ada.tokens(), await bob.tokens()];
    await accounts.setDisabled(helpdesk, ada.account, true);
    expect([await statusOf(hers), await refresh(hers)]).toMatchObject([401, INVALID_GRANT]);
    await accounts.setDisabled(helpdesk, ada.account, false);
    expect(await statusOf(hers)).toBe(200);
    await accounts.remove(ada.account, async () => {});
    await accounts.add(ada.account.name, PASSWORD, "agent");
    expect([await statusOf(hers), await refresh(hers)]).toMatchObject([401, INVALID_GRANT]);

    const revoke = (by: string) =>
      post("/oauth/revoke", new URLSearchParams({ client_id: by, token: his.refresh_token }));
    await revoke((await register()).client_id);
    expect(await statusOf(his)).toBe(200);
    await revoke(client_id);
    expect(await statusOf(his)).toBe(401);
  });

  test("a client's document is not fetched from this machine", async () => {
    let connections = 0;
    const site = createServer((socket) => void socket.destroy(void connections++)).listen(0, "127.0.0.1");
    onTestFinished(() => void site.close());
    await once(site, "listening");
    const { ask } = await person();
    for (const host of ["127.0.0.1", "localhost"]) {
      const { status, text } = await ask({
        client_id: `https://${host}:${(site.address() as AddressInfo).port}/client.json`,
      });
      expect([status, text, connections]).toEqual([400, expect.stringContaining("fetch failed"), 0]);
    }
  });

  test("the table is bounded, and a flood leaves a client that is in use", async () => {
    const { host } = running;
    let tokens = await (await person()).tokens();
    const count = async (kind: string) =>
      (await host.store.reader.selectFrom("tw_oauth").select("seq").where("kind", "=", kind).execute()).length;
    const before = await count("RefreshToken");
    for (let at = 0; at < MOST_IN_A_GRANT + 5; at++) tokens = await refresh(tokens);
    expect(await count("RefreshToken")).toBe(before - 1 + MOST_IN_A_GRANT);
    expect(await register({ client_name: "a".repeat(9000) })).toMatchObject({ status: 400 });

    const unused = await register();
    const filler = { kind: "Client", grantId: "", client: "", payload: "{}", expiresAt: "9999", usedAt: null };
    await host.store.writer
      .insertInto("tw_oauth")
      .values(Array.from({ length: MOST_OF_STRANGERS }, (_, at) => ({ ...filler, digest: String(at) })))
      .execute();
    await register();
    const full = await count("Client");
    const statuses = new Set<number>();
    for (let at = 0; at < 301 && !statuses.has(429); at++) statuses.add((await register()).status);
    expect([[...statuses], await count("Client")]).toEqual([[201, 429], full]);
    expect(await exchange("any", { client_id: unused.client_id })).toMatchObject({ error: "invalid_client" });
    expect(await statusOf(await refresh(tokens))).toBe(200);
  });

  test("an access token lasts an hour, and its grant as long as was chosen", async () => {
    running.clock.aheadMs += 61_000;
    const first = await (await person()).tokens();
    running.clock.aheadMs += 3_601_000;
    expect(await statusOf(first)).toBe(401);
    running.clock.aheadMs += 29 * 86_400_000;
    const second = await refresh(first);
    expect(await statusOf(second)).toBe(200);
    running.clock.aheadMs += 86_400_000;
    expect(await refresh(second)).toMatchObject(INVALID_GRANT);
  });
});

test("the suite passes a spec with a provider, and --prove catches the audience and scopes being ignored", {
  timeout: 300_000,
}, async () => {
  const { status, stdout, stderr } = await toolwright([
    "test",
    newFolder({ "spec.yaml": specWith() }),
    "--prove",
    "--runs",
    "4",
  ]);
  expect(status, stdout + stderr).toBe(0);
  for (const fault of [
    "a token for another audience accepted",
    "a token from another issuer accepted",
    "a token's scopes ignored",
  ])
    expect(stdout).toMatch(new RegExp(`^${fault} +Gates`, "m"));
});

test("a store of the first release is given the table, and keeps a client's registration", async () => {
  const { host } = await hostOf(raindrop, { data: copyOf("raindrop") });
  const web = await listenHttp(host, { port: 0, hostname: "127.0.0.1", oauth: true });
  onTestFinished(web.close);
  const sent = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ redirect_uris: [REDIRECT] }),
  };
  expect((await fetch(`${web.address}/oauth/register`, sent)).status).toBe(201);
  expect(await host.store.reader.selectFrom("tw_oauth").select("kind").execute()).toEqual([{ kind: "Client" }]);
});
