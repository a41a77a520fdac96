import { generateKeyPairSync } from "node:crypto";
import type { RequestListener } from "node:http";
import OidcProvider from "oidc-provider";
import { expect, onTestFinished, test } from "vitest";
import { server as helpdesk } from "../../generated/helpdesk/server.js";
import { listenHttp } from "../../runtime/host/listen-http.js";
import { newPage } from "../harness/browser.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { chatClient, enterPassword } from "../oauth/chat-client.js";
import { callWith, listen, specWith } from "../oauth/company.js";

/** oidc-provider as a company would run it. Whoever comes to its sign-in page is Ada, of sales. */
async function company() {
  let answer: RequestListener;
  const issuer = await listen(async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    if (request.method === "GET")
      return void response
        .setHeader("Content-Type", "text/html")
        .end('<form method="post"><button>Sign in as Ada</button></form>');
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "ada", clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    grant.addResourceScope(String(params.resource), String(params.scope));
    await provider.interactionFinished(request, response, {
      login: { accountId: "ada" },
      consent: { grantId: await grant.save() },
    });
  });
  const provider = new OidcProvider(issuer, {
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    scopes: ["openid", "offline_access", "crm:read", "crm:write"],
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: () => ({ realm: { groups: ["sales"] }, "https://example.org/department": "north" }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: "crm:read crm:write", accessTokenFormat: "jwt" }) },
    },
  });
  answer = provider.callback();
  return issuer;
}

test("a client goes from a bare URL to a tool's result through the company's provider", async () => {
  const [issuer, page] = await Promise.all([company(), newPage()]);
  const { url } = await TestServer.ofSpec(newFolder({ "spec.yaml": specWith() })).serve([], {
    env: { ISSUER: issuer },
  });
  const chat = await chatClient(url, page);
  await chat.begin();
  await page.getByText("Sign in as Ada").click();
  const client = await chat.finish();
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["add_deal", "get_deal", "list_deals"]);
  const added = await client.callTool({ name: "add_deal", arguments: { title: "Acme" } });
  const read = await client.callTool({ name: "get_deal", arguments: { id: Object(added.structuredContent).id } });
  expect(read.structuredContent).toMatchObject({ title: "Acme", team: "north" });
});

test("a client goes from Raindrop's bare URL to a tool's result, past a restart, until it is revoked under Tokens", async () => {
  const raindrop = TestServer.built("raindrop");
  await raindrop.ok(["account", "add", "ada", "--password-stdin"], { input: PASSWORD });
  const [first, page] = await Promise.all([raindrop.serve(["--oauth"]), newPage()]);
  const chat = await chatClient(first.url, page);
  await chat.begin();
  await enterPassword(page, "ada");
  await page.locator(".consent").waitFor();
  expect(await page.locator(".consent").innerText()).toContain("Chat <b>app</b>");
  expect(await page.locator(".consent").innerText()).toContain(chat.redirectUrl);
  await page.getByRole("button", { name: "Allow" }).click();
  const client = await chat.finish();
  const list = () => client.callTool({ name: "list_entries", arguments: {} });
  expect((await list()).structuredContent).toMatchObject({ items: [] });

  const { stdout, stderr } = await first.stop();
  expect(stdout).toBe(`${first.address}\n`);
  const old = chat.saved.tokens;
  for (const secret of [old.access_token, old.refresh_token]) expect(stderr).not.toContain(secret);
  await raindrop.serve(["--oauth", "--port", new URL(first.address).port]);
  expect((await list()).isError).toBeFalsy();
  chat.saved.tokens = { ...old, access_token: "lost" };
  expect((await list()).isError).toBeFalsy();
  expect(chat.saved.tokens.refresh_token).not.toBe(old.refresh_token);

  await page.goto(`${first.address}/tokens`);
  expect(await page.locator(".tokens li").innerText()).toMatch(/Chat <b>app<\/b>.*Allowed by OAuth.*Last used/s);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByText("No tokens yet").waitFor();
  expect((await callWith(first.url, chat.saved.tokens.access_token, "list_entries")).status).toBe(401);
  // Its refresh token is refused too, so the SDK asks its user again.
  await expect(list()).rejects.toThrow();
  await page.getByRole("button", { name: "Deny" }).click();
  expect((await chat.answer()).get("error")).toBe("access_denied");
});

test("a client with a metadata document is given a narrower role, in Chinese and without scripts, after the owner signs out", async () => {
  const id = "https://chat.example/client.json";
  const document = { client_id: id, client_name: "Chat", redirect_uris: ["http://127.0.0.1/callback"] };
  const { host } = await hostOf(helpdesk);
  await host.accounts.add("ada", PASSWORD, "agent");
  const web = await listenHttp(host, {
    port: 0,
    hostname: "127.0.0.1",
    oauth: { fetch: async () => Response.json(document) },
  });
  onTestFinished(web.close);
  const page = await newPage({ locale: "zh-CN", javaScriptEnabled: false });
  await page.goto(await host.links.forOwner(web.address));
  const chat = await chatClient(`${web.address}/mcp`, page, id);
  await chat.begin();
  expect(await page.locator(".consent button").allInnerTexts()).toEqual(["拒绝", "换一个账户"]);
  await page.getByText("换一个账户").click();
  await enterPassword(page, "ada");
  await page.locator("[name=role]").selectOption("viewer");
  expect(await page.locator("[name=role] option").allInnerTexts()).toEqual(["客服", "访客"]);
  expect(await page.locator(".consent dl").innerText()).toContain("chat.example");
  await page.locator("[value=allow]").click();
  const refused = await (await chat.finish()).callTool({ name: "list_tickets", arguments: {} });
  expect(refused.content).toMatchObject([{ text: expect.stringContaining("You lack read:ticket") }]);
  expect(chat.saved.client.client_id).toBe(id);
});
