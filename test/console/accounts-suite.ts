import { beforeAll, expect, it } from "vitest";
import { PASSWORD, type TestServer } from "../harness/server.js";
import { Visitor } from "./browserless.js";

const TICKET = { subject: "Printer", body: "It smokes.", status: "open" };

/** For Helpdesk. The owner works at the first address, and callers come to the second, which may be a replica's. */
export function accountsSuite(start: () => Promise<[server: TestServer, owners: string, callers: string]>) {
  let server: TestServer;
  let owner: Visitor;
  let address: string;

  beforeAll(async () => {
    const started = await start();
    [server, , address] = started;
    owner = await Visitor.owner(server, started[1]);
  });

  const signIn = (login: string, password = PASSWORD) =>
    new Visitor(address).api("POST", "/auth/login", { login, password });

  async function newAccount(name: string, role: string) {
    await owner.submit("/accounts", { name, password: PASSWORD, role });
    const visitor = new Visitor(address);
    await visitor.api("POST", "/auth/login", { login: name, password: PASSWORD });
    const newToken = async (role?: string) =>
      (await visitor.api("POST", "/mcp/tokens", { name: role ?? "own", expiresInDays: 30, role })).json;
    return { visitor, newToken };
  }

  /** The words of the refusal, or "ok". */
  async function use({ token }: { token: string }) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const { status, text } = await new Visitor(address).send("POST", "/mcp", body, headers);
    return status === 200 ? "ok" : `${status} ${text}`;
  }

  it("refuses the tokens that a new role does not cover, and says why", async () => {
    const { visitor, newToken } = await newAccount("Ann", "supervisor");
    const [wide, narrow] = [await newToken(), await newToken("viewer")];
    const { stderr } = await server.run(["account", "set", "ann", "--role", "viewer"]);
    expect(stderr).toContain("Tokens that allow more, and are refused: 1.");
    expect([await use(wide), await use(narrow)]).toEqual([
      expect.stringMatching(/^401.*role supervisor.*account/),
      "ok",
    ]);
    expect((await visitor.api("GET", "/auth/session")).json.user.role).toBe("viewer");
    expect((await visitor.open("/records/ticket")).status).toBe(403);
    expect((await visitor.open("/tokens")).text).toContain("Beyond the account's role");

    await owner.submit("/accounts/Ann/role", { role: "supervisor" });
    expect(await use(wide)).toBe("ok");
    expect((await server.run(["account", "set", "ann", "--role", "boss"])).stderr).toContain("There is no role boss");
    expect((await server.run(["account", "set", "ann"])).status).not.toBe(0);
  });

  it("keeps a disabled account out everywhere, and gives back all but what was revoked", async () => {
    const { visitor, newToken } = await newAccount("bob", "agent");
    const [kept, revoked] = [await newToken(), await newToken()];
    await server.ok(["account", "disable", "bob"]);
    await server.ok(["account", "disable", "bob"]);
    expect(await use(kept)).toMatch(/^401.*disabled/);
    expect((await visitor.api("GET", "/mcp/tokens")).status).toBe(401);
    expect((await signIn("bob")).json.error.message).toContain("disabled");
    expect((await signIn("bob", "a guess")).json.error.message).toBe("The name or the password is wrong.");
    expect((await server.run(["token", "create", "--account", "bob", "--name", "x", "--days", "30"])).status).toBe(1);

    await server.ok(["token", "revoke", revoked.item.id]);
    await server.ok(["account", "password", "bob", "--password-stdin"], { input: "another password" });
    await server.ok(["account", "set", "bob", "--role", "supervisor"]);
    expect([await use(kept), (await signIn("bob", "another password")).status]).toEqual([
      expect.stringMatching(/disabled/),
      401,
    ]);
    expect(await server.json(["account", "list"])).toContainEqual(
      expect.objectContaining({ name: "bob", status: "disabled" }),
    );

    await owner.submit("/accounts/bob/enable");
    expect([await use(kept), await use(revoked)]).toEqual(["ok", expect.stringContaining("was revoked")]);
    expect((await signIn("bob", "another password")).status).toBe(200);
    expect((await visitor.api("GET", "/mcp/tokens")).status).toBe(401);
  });

  it("says what removing deletes, and leaves nothing to a later account of that name", async () => {
    const [cy, other] = [await newAccount("cy", "supervisor"), await newAccount("di", "agent")];
    const token = await cy.newToken();
    const { path } = await cy.visitor.submit("/records/ticket/new", TICKET);
    const others = await other.visitor.submit("/records/ticket/new", TICKET);
    const shared = await cy.visitor.submit("/records/article/new", { title: "Toner", content: "Shake it." });

    const asked = await server.run(["account", "remove", "cy"]);
    expect([asked.status, asked.stderr]).toEqual([1, expect.stringMatching(/ticket: 1.*--yes/s)]);
    expect((await owner.open("/accounts/cy/remove")).text).toMatch(/Ticket.*1/s);
    expect(await use(token)).toBe("ok");

    await server.ok(["account", "remove", "cy", "--yes"]);
    const later = await newAccount("cy", "supervisor");
    expect(await use(token)).toMatch(/^401/);
    expect((await cy.visitor.api("GET", "/auth/session")).status).toBe(401);
    expect((await later.visitor.open("/audit")).text).not.toContain("Printer");
    expect((await later.visitor.open(path)).status).toBe(404);
    expect((await later.visitor.open("/records/ticket?q=smokes")).text).not.toContain("Printer");
    expect((await later.visitor.api("GET", "/mcp/tokens")).json.items).toEqual([]);
    expect((await later.visitor.open(shared.path)).text).toContain("Shake it.");
    expect((await other.visitor.open(others.path)).text).toContain("It smokes.");
  });

  it("removes only the account that the page showed, and audits the owner's changes", async () => {
    await newAccount("ed", "agent");
    const seenOn = async () =>
      /name="seen" value="([^"]+)"/.exec((await owner.open("/accounts/ed/remove")).html)?.[1] ?? "";
    const seen = await seenOn();
    await owner.submit("/accounts/ed/disable");
    await owner.submit("/accounts/ed/remove", { seen });
    await newAccount("ed", "agent");
    expect((await owner.post("/accounts/ed/remove", { seen })).status).toBe(409);
    expect((await signIn("ed")).status).toBe(200);

    const entries: Record<string, string>[] = await server.json(["audit"]);
    expect(
      entries.filter(({ target }) => /^ed\b/.test(target ?? "")).map(({ caller, tool }) => `${caller} ${tool}`),
    ).toEqual(["add", "disable", "remove", "add"].map((deed) => `owner (console) console.account.${deed}`));
  });
}
