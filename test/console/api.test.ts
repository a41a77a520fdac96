import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const server = ResidentServer.built("raindrop");
let host: Awaited<ReturnType<ResidentServer["serve"]>>;
let owner: Visitor;
let ada: Visitor;

const from = (address: string) => new Visitor(host.address, { "x-forwarded-for": address });
const logIn = (visitor: Visitor, login: string, password = PASSWORD) =>
  visitor.api("POST", "/auth/login", { login, password });
const newToken = (visitor: Visitor, body: unknown = { name: "laptop", expiresInDays: 90 }) =>
  visitor.api("POST", "/mcp/tokens", body);

beforeAll(async () => {
  host = await server.serve(["--trust-proxy"]);
  owner = await Visitor.owner(server, host.address);
  ada = await owner.addAccount("Ada", "reader");
});

describe("signing in", () => {
  it("gives a session for 30 days, which signing out ends", async () => {
    const visitor = new Visitor(host.address);
    const { json, headers } = await logIn(visitor, "ada");
    expect(json).toEqual({
      user: { login: "ada", name: "Ada", role: "reader" },
      csrfToken: expect.any(String),
      expiresAt: expect.any(String),
    });
    expect(headers["set-cookie"]).toEqual([
      expect.stringMatching(/^raindrop_session=.+; Max-Age=2592000; .*HttpOnly; SameSite=Lax$/),
    ]);
    expect((await visitor.api("GET", "/auth/session")).json).toEqual(json);

    const cookie = `raindrop_session=${visitor.cookies.get("raindrop_session")}`;
    expect((await visitor.api("POST", "/auth/logout", undefined, { "x-csrf-token": "" })).status).toBe(403);
    expect((await visitor.api("POST", "/auth/logout")).status).toBe(204);
    expect((await visitor.api("GET", "/auth/session", undefined, { cookie })).status).toBe(401);
  });

  it("marks the cookie Secure when the proxy says HTTPS", async () => {
    const { headers } = await logIn(new Visitor(host.address, { "x-forwarded-proto": "https" }), "ada");
    expect(headers["set-cookie"]?.[0]).toContain("; Secure");
  });

  it("throttles failures alike for any name, also when they race, and keeps out no one else", async () => {
    const answers = [];
    for (const name of ["ada", "nobody"]) {
      const replies = await Promise.all(Array.from({ length: 12 }, () => logIn(from("192.0.2.1"), name, "wrong")));
      answers.push(replies.filter(({ status }) => status === 401).map(({ json }) => json.error.message));
      expect(replies.filter(({ status, headers }) => status === 429 && headers["retry-after"])).toHaveLength(2);
    }
    expect(answers[0]).toHaveLength(10);
    expect(answers[1]).toEqual(answers[0]);
    expect((await logIn(from("192.0.2.1"), "ada")).status).toBe(429);
    for (let success = 0; success < 11; success++) expect((await logIn(from("192.0.2.2"), "ada")).status).toBe(200);
  });

  it("names what is wrong with a body, and never quotes it", async () => {
    const visitor = new Visitor(host.address);
    const missing = await visitor.api("POST", "/auth/login", { login: ["ada"] });
    expect([missing.status, Object.keys(missing.json.error.fields)]).toEqual([422, ["login", "password"]]);
    const broken = await visitor.send("POST", "/api/v1/auth/login", '{"password": hunter2', {
      "content-type": "application/json",
    });
    expect(broken.status).toBe(400);
    expect(broken.html + host.output.stderr).not.toContain("hunter2");
    expect((await visitor.post("/api/v1/auth/login", { login: "ada", password: PASSWORD })).status).toBe(422);
    expect((await logIn(visitor, "a\0", "x")).status).toBe(401);
    expect((await logIn(visitor, "ada", "x".repeat(20_000))).status).toBe(413);
  });

  it("ends an account's other sessions when its password changes", async () => {
    const first = await owner.addAccount("cy", "reader");
    const second = new Visitor(host.address);
    await logIn(second, "cy");
    expect(
      (await first.submit("/accounts/password", { current: "wrong", password: "a new one", again: "a new one" }))
        .status,
    ).toBe(401);
    await first.submit("/accounts/password", { current: PASSWORD, password: "a new one", again: "a new one" });
    expect((await first.api("GET", "/auth/session")).status).toBe(200);
    expect((await second.api("GET", "/auth/session")).status).toBe(401);
    expect((await logIn(second, "cy", "a new one")).status).toBe(200);
  });
});

describe("tokens", () => {
  it("shows a token once, keeps its text nowhere, and revokes it", async () => {
    const { status, json } = await newToken(ada);
    expect([status, json.token]).toEqual([200, expect.stringMatching(/^rdmcp_[\w-]{43}$/)]);
    expect(json.item).toMatchObject({ name: "laptop", prefix: json.token.slice(0, 14), lastUsedAt: null });
    expect((await ada.api("GET", "/mcp/tokens")).json).toEqual({ items: [json.item] });
    const client = await server.connect(host.url, json.token);
    await client.call("list_subscriptions");

    const files = readdirSync(server.data).map((name) => join(server.data, name));
    const kept = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "latin1"));
    for (const text of [...kept, host.output.stderr, host.output.stdout, (await ada.open("/tokens")).text]) {
      expect(text.includes(json.token)).toBe(false);
    }

    const bearer = new Visitor(host.address, { authorization: `Bearer ${json.token}` });
    expect((await bearer.api("GET", "/mcp/tokens")).json.error).toEqual({
      code: "UNAUTHORIZED",
      message: expect.any(String),
      requestId: expect.any(String),
    });
    const bob = await owner.addAccount("bob", "reader");
    expect((await bob.api("DELETE", `/mcp/tokens/${json.item.id}`)).status).toBe(404);
    expect((await bob.post(`/tokens/${json.item.id}/revoke`)).status).toBe(404);
    expect(
      (await ada.api("DELETE", `/mcp/tokens/${json.item.id}`, undefined, { "x-csrf-token": bob.csrf })).status,
    ).toBe(403);
    expect((await ada.api("DELETE", `/mcp/tokens/${json.item.id}`)).status).toBe(204);
    await expect(client.raw("list_subscriptions")).rejects.toThrow();
  });

  it.each([
    [{ name: " ", expiresInDays: 30 }, "name"],
    [{ name: "x".repeat(81), expiresInDays: 30 }, "name"],
    [{ name: "x", expiresInDays: 31 }, "expiresInDays"],
    [{ name: "x", expiresInDays: "30" }, "expiresInDays"],
    [{ name: "x", expiresInDays: 30, role: { toString: 1 } }, "role"],
  ])("refuses %j", async (body, field) => {
    const { status, json } = await newToken(ada, body);
    expect([status, Object.keys(json.error.fields)]).toEqual([422, [field]]);
  });

  it("lets 30 of 35 racing creations through", async () => {
    const racer = await owner.addAccount("racer", "reader");
    const statuses = (await Promise.all(Array.from({ length: 35 }, () => newToken(racer)))).map(({ status }) => status);
    expect(statuses.sort()).toEqual([...Array(30).fill(200), ...Array(5).fill(429)]);
  });
});

it("prints no sign-in link into a deployed server's log", () => {
  expect(host.output.stdout).toBe(`${host.address}\n`);
});
