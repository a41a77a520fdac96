import { request } from "node:http";
import express from "express";
import { SignJWT, UnsecuredJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { readEntries } from "../../runtime/access/audit/find-entries.js";
import type { OAuthPolicy, Policy } from "../../runtime/definition/policy.js";
import { listenHttp } from "../../runtime/host/listen-http.js";
import { openServer } from "../../runtime/index.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { callWith, keyPublisher, listen, newKey } from "./company.js";

const TICKET = { subject: "Printer", body: "On fire" };
const WELL_KNOWN = "/.well-known/oauth-protected-resource";
const SCOPES: OAuthPolicy["scopes"] = {
  "desk:read": ["read:ticket", "read:article"],
  "desk:write": ["read:ticket", "create:ticket", "create:article"],
};

function serverWith(oauth: Partial<OAuthPolicy> & Pick<OAuthPolicy, "issuer">, policy: Partial<Policy> = {}) {
  const roles = {
    claim: "realm.groups",
    map: [
      ["leads", "supervisor"],
      ["staff", "agent"],
    ],
  } as const;
  return { ...helpdesk, policy: { ...helpdesk.policy, ...policy, oauth: { account: "sub", roles, ...oauth } } };
}

async function served(
  oauth: Partial<OAuthPolicy> = {},
  { policy = {}, publicUrl = "", provider = keyPublisher() } = {},
) {
  const company = await provider;
  const running = await hostOf(serverWith({ issuer: company.issuer, ...oauth }, policy));
  const web = await listenHttp(running.host, {
    port: 0,
    hostname: "127.0.0.1",
    publicUrl: publicUrl ? new URL(publicUrl) : undefined,
  });
  onTestFinished(web.close);
  const url = `${web.address}/mcp`;
  const good = { aud: `${publicUrl || web.address}/mcp`, sub: "ada", realm: { groups: ["staff"] } };
  const token = (claims = {}, key = company.first) => company.sign({ ...good, ...claims }, key);
  const call = async (sent?: string | Promise<string>, name = "list_tickets", args = {}) =>
    callWith(url, await sent, name, args);
  return { ...running, ...company, address: web.address, url, good, token, call };
}

const json = async (url: string) => (await fetch(url)).json();
const metadataOf = ({ challenge }: { challenge: string | null }) =>
  challenge?.match(/resource_metadata="(.*?)"/)?.[1] ?? "";

describe("a token of the company's provider", () => {
  test("is refused with each flaw, and no part of it is logged or audited", async () => {
    const { call, token, good, issuer, first, logged, host, address } = await served();
    const now = Math.floor(Date.now() / 1000);
    const whole = { ...good, iss: issuer, exp: now + 600 };
    const pem = Buffer.from(first.publicKey.export({ format: "pem", type: "spki" }));
    const flawed: [string | Promise<string>, string][] = [
      [token({ aud: "https://other.example/mcp" }), "another audience"],
      [token({ aud: undefined }), "another audience"],
      [token({ iss: "https://other.example" }), "another issuer"],
      [token({ exp: now - 1 }), "expired"],
      [token({ exp: now - 600 }), "expired"],
      [token({ exp: undefined }), "no valid claim exp"],
      [token({ nbf: now + 600 }), "not valid yet"],
      [new UnsecuredJWT(whole).encode(), "not signed"],
      [new SignJWT(whole).setProtectedHeader({ alg: "HS256", kid: "first" }).sign(pem), "not signed"],
      [token({}, newKey("first")), "not signed"],
      ["a.b.c", "not signed"],
      ...[undefined, "", "a\nb", "a".repeat(249), {}].map((sub): [Promise<string>, string] => [
        token({ sub }),
        "no valid claim sub",
      ]),
    ];
    for (const [sent, why] of flawed) {
      expect(await call(sent), why).toMatchObject({
        status: 401,
        text: expect.stringContaining(why),
        challenge: `Bearer error="invalid_token", resource_metadata="${address}${WELL_KNOWN}/mcp"`,
      });
    }
    expect(await call(token({ aud: ["https://other.example", good.aud], nbf: now + 2 }))).toMatchObject({
      status: 200,
    });
    const entries = await readEntries(host.store, 50);
    expect(entries).toHaveLength(flawed.length + 1);
    expect(JSON.stringify([entries, logged])).not.toContain("eyJ");
  });

  test("cannot choose its audience by the Host header", async () => {
    const { token, url } = await served();
    const headers = { Host: "localhost:1", Authorization: `Bearer ${await token({ aud: "http://localhost:1/mcp" })}` };
    const status = await new Promise((resolve) =>
      request(url, { method: "POST", headers }, (reply) => resolve(reply.resume().statusCode)).end("{}"),
    );
    expect(status).toBe(401);
  });

  test("has an account apart from a local one of its name, whose token goes on working", async () => {
    const { call, token, host } = await served();
    const account = await host.accounts.add("ada", "correct horse battery", "agent");
    const [own] = await host.tokens.createFor(account, { name: "test", days: 30 });
    await call(token(), "create_ticket", TICKET);
    const counts = [token(), token({ sub: "bob" }), own].map(async (sent) => (await call(sent)).result.items.length);
    expect(await Promise.all(counts)).toEqual([1, 0, 0]);
    expect(await readEntries(host.store, 9)).toContainEqual(
      expect.objectContaining({ tool: "create_ticket", account: "@oauth:ada" }),
    );
  });

  test("has the role of the first entry that its claim holds, else the default, else none", async () => {
    const { call, token } = await served();
    const mayWrite = async (groups: unknown) => [
      Boolean((await call(token({ realm: { groups } }), "create_ticket", TICKET)).result),
      Boolean((await call(token({ realm: { groups } }), "create_article", { title: "A", content: "B" })).result),
    ];
    expect(await mayWrite(["staff", "leads"])).toEqual([true, true]);
    expect(await mayWrite("staff")).toEqual([true, false]);
    for (const none of ["ex leads", ["supervisor"], { leads: true }])
      expect(await mayWrite(none)).toEqual([false, false]);
    const strict = await served({}, { policy: { defaultRole: undefined } });
    expect(await strict.call(strict.token({ realm: {} }))).toMatchObject({ status: 403, challenge: null });
  });

  test("has only the cells that its scopes cover, and is told which to ask for", async () => {
    const { call, token, address } = await served({ scopes: SCOPES });
    const metadata = `resource_metadata="${address}${WELL_KNOWN}/mcp"`;
    expect((await call()).challenge).toBe(`Bearer scope="desk:read desk:write", ${metadata}`);
    expect(await call(token({ scope: "openid desk:read" }), "create_ticket", TICKET)).toMatchObject({
      status: 403,
      challenge: `Bearer error="insufficient_scope", scope="desk:write", ${metadata}`,
    });
    expect(await call(token())).toMatchObject({ status: 403, challenge: expect.stringContaining('scope="desk:read"') });
    expect((await call(token({ scp: ["desk:read"] }))).result.items).toEqual([]);
    expect((await call(token({ scope: "desk:write" }), "create_ticket", TICKET)).result).toHaveProperty("id");
    // A client that got 403 for a batch would repeat the calls in it that have succeeded.
    const calls = ["list_tickets", "create_ticket"].map((name, id) => ({
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name },
    }));
    const headers = {
      Authorization: `Bearer ${await token({ scope: "desk:read" })}`,
      "Content-Type": "application/json",
    };
    const batch = await fetch(`${address}/mcp`, { method: "POST", headers, body: JSON.stringify(calls) });
    expect([batch.status, await batch.text()]).toEqual([200, expect.stringContaining("insufficient_scope")]);
    // No scope would help where the role lacks the cell, or where no scope has it.
    for (const tool of ["create_article", "update_ticket"])
      expect(await call(token({ scope: "desk:write" }), tool)).toMatchObject({
        status: 200,
        text: expect.stringContaining("You lack"),
      });
  });
});

describe("the provider's keys", () => {
  test("rotate, are asked for once by a flood of unknown ids, and outlast the provider", async () => {
    const { call, token, state, clock, first } = await served();
    expect([(await call(token())).status, state.keyFetches]).toEqual([200, 1]);
    const second = newKey("second");
    state.keys = [first, second];
    expect([(await call(token({}, second))).status, state.keyFetches]).toEqual([200, 2]);

    clock.aheadMs += 11_000;
    for (let at = 0; at < 20; at++) expect((await call(token({}, { ...second, kid: `k${at}` }))).status).toBe(401);
    expect(state.keyFetches).toBe(3);

    Object.assign(state, { isDown: true, requests: 0, keys: [second] });
    clock.aheadMs += 3_600_000;
    for (let at = 0; at < 10; at++) expect((await call(token())).status).toBe(200);
    expect(state.requests).toBe(1);

    state.isDown = false;
    clock.aheadMs += 11_000;
    await expect.poll(async () => (await call(token())).status).toBe(401);
    expect((await call(token({}, second))).status).toBe(200);
  });

  test("are found by RFC 8414 for an issuer with a path, and are each tried for a token that names none", async () => {
    const provider = keyPublisher("/tenant", "/.well-known/oauth-authorization-server/tenant");
    const { call, token, state } = await served({}, { provider });
    const last = newKey();
    state.keys = [newKey(), last];
    expect([(await call(token({}, last))).status, (await call(token({}, newKey()))).status]).toEqual([200, 401]);
  });

  test.each([
    [{ issuer: "https://other.example" }, "calls itself"],
    [{ jwks_uri: "ftp://127.0.0.1/keys" }, "not HTTPS"],
  ])("are not taken from a document with %j", async (document, why) => {
    const { call, token, state, logged, clock } = await served();
    state.document = document;
    expect([(await call(token())).status, logged]).toEqual([503, [expect.stringContaining(why)]]);
    state.document = {};
    clock.aheadMs += 3000;
    expect((await call(token())).status).toBe(200);
  });

  test("are fetched by way of HTTP_PROXY", async () => {
    const [{ issuer, sign, state }, asked] = [await keyPublisher(), [] as unknown[]];
    const HTTP_PROXY = await listen(({ url }, response) => {
      asked.push(url);
      response.writeHead(502).end();
    });
    const env = { HTTP_PROXY, http_proxy: "", NO_PROXY: "", no_proxy: "" };
    const web = await listenHttp((await hostOf(serverWith({ issuer }), { env })).host, {
      port: 0,
      hostname: "127.0.0.1",
    });
    onTestFinished(web.close);
    await callWith(`${web.address}/mcp`, await sign({ sub: "ada" }), "list_tickets");
    expect([asked[0], state.requests]).toEqual([expect.stringContaining(`${issuer}/.well-known/`), 0]);
  });

  test("must come from HTTPS or loopback, or the server does not start", async () => {
    await expect(hostOf(serverWith({ issuer: "http://id.example.org" }))).rejects.toThrow(
      "issuer must be an https:// address",
    );
  });
});

describe("the metadata", () => {
  test("is behind a public URL with a path, whose endpoint is the audience", async () => {
    const publicUrl = "https://tools.example.org/desk";
    const { call, token, address, issuer, url } = await served({}, { publicUrl });
    expect(metadataOf(await call())).toBe(`${publicUrl}${WELL_KNOWN}/mcp`);
    for (const path of ["", "/mcp", "/desk/mcp"])
      expect(await json(address + WELL_KNOWN + path)).toMatchObject({
        resource: `${publicUrl}/mcp`,
        authorization_servers: [issuer],
      });
    expect((await fetch(`${address}${WELL_KNOWN}/other`)).status).toBe(404);
    expect([(await call(token())).status, (await call(token({ aud: url }))).status]).toEqual([200, 401]);
  });

  test("gives way to the spec's audience", async () => {
    const { call, token } = await served({ audience: "api://desk" });
    expect([(await call(token({ aud: "api://desk" }))).status, (await call(token())).status]).toEqual([200, 401]);
  });

  test("is found in an Express app, whether or not that mounts wellKnown", async () => {
    const { issuer, sign } = await keyPublisher();
    const opened = await openServer(serverWith({ issuer }), { data: newFolder(), mcpPath: "/tools/mcp" });
    onTestFinished(opened.close);
    const app = express().use(express.json()).all("/tools/mcp", opened.mcp).use("/admin", opened.console);
    const address = await listen(app);
    const resource = `${address}/tools/mcp`;
    const found = async () => metadataOf(await callWith(resource, undefined, "list_tickets"));
    expect(await json(await found())).toMatchObject({ resource, authorization_servers: [issuer] });
    expect(await json(`${address}/admin/healthz`)).toEqual({ status: "ok" });

    app.use(opened.wellKnown).get("/own", (_, response) => void response.json("the app's"));
    expect(await found()).toBe(`${address}${WELL_KNOWN}/tools/mcp`);
    const answers = await Promise.all(
      [await found(), address + WELL_KNOWN, `${address}/healthz`, `${address}/own`].map(json),
    );
    expect(answers).toMatchObject([{ resource }, { resource }, { status: "ok" }, "the app's"]);
    expect(
      (await callWith(resource, await sign({ aud: resource, sub: 7, realm: { groups: "staff" } }), "list_tickets"))
        .result.items,
    ).toEqual([]);
  });

  test("is not there without OAuth, and --oauth does not go with a provider", async () => {
    const web = await listenHttp((await hostOf(helpdesk)).host, { port: 0, hostname: "127.0.0.1" });
    onTestFinished(web.close);
    for (const path of [WELL_KNOWN, "/.well-known/oauth-authorization-server", "/oauth/authorize"])
      expect((await fetch(web.address + path)).status).toBe(404);
    expect((await callWith(`${web.address}/mcp`, "a.b.c", "list_tickets")).challenge).toBe("Bearer");
    await expect(listenHttp((await served()).host, { port: 0, hostname: "127.0.0.1", oauth: true })).rejects.toThrow(
      "leave out --oauth",
    );
  });
});
