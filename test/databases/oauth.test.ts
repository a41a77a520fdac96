import { request as forward } from "node:http";
import { expect, test } from "vitest";
import { newPage } from "../harness/browser.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { chatClient, enterPassword } from "../oauth/chat-client.js";
import { callWith, listen } from "../oauth/company.js";
import { KINDS, newDatabase } from "./new-database.js";
import { query } from "./servers.js";

test.each(KINDS)("%s: replicas behind one address share a sign-in, its refresh and its end", async (kind) => {
  const database = await newDatabase(kind);
  let [turn, addresses] = [0, [""]];
  // It takes a prefix off, and gives each request to the replica that did not have the last one.
  const proxy = await listen((request, response) => {
    const { method, headers, url = "" } = request;
    if (!url.startsWith("/reader/")) return void response.writeHead(404).end();
    const target = addresses[turn++ % addresses.length] + url.slice("/reader".length);
    request.pipe(
      forward(target, { method, headers, agent: false }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      ).on("error", () => response.destroy()),
    );
  });
  const raindrop = TestServer.built("raindrop", undefined, ["--database", database]);
  const serve = () => raindrop.serve(["--oauth", "--public-url", `${proxy}/reader`]);
  const [one, two, page] = await Promise.all([serve(), serve(), newPage()]);
  addresses = [one.address, two.address];
  await raindrop.ok(["account", "add", "ada", "--password-stdin"], { input: PASSWORD });

  const chat = await chatClient(`${proxy}/reader/mcp`, page);
  await chat.begin();
  await enterPassword(page, "ada");
  await page.getByRole("button", { name: "Allow" }).click();
  const client = await chat.finish();
  const list = async () => (await client.callTool({ name: "list_entries", arguments: {} })).structuredContent;
  const statuses = (token: string) =>
    Promise.all(addresses.map(async (each) => (await callWith(`${each}/mcp`, token, "list_entries")).status));
  const old = chat.saved.tokens;
  expect([await list(), await statuses(old.access_token)]).toMatchObject([{ items: [] }, [200, 200]]);

  await two.stop();
  addresses = [one.address, (await serve()).address];
  chat.saved.tokens = { ...old, access_token: "lost" };
  expect(await list()).toMatchObject({ items: [] });
  const { access_token, refresh_token } = chat.saved.tokens;
  expect(refresh_token).not.toBe(old.refresh_token);
  expect(await statuses(access_token)).toEqual([200, 200]);
  const kept = JSON.stringify(await query(database, "select * from tw_oauth"));
  expect(kept).toContain("RefreshToken");
  for (const secret of [access_token, refresh_token, old.refresh_token]) expect(kept).not.toContain(secret);

  // A refresh token that comes to both at once is used once at most, and its grant is revoked on both.
  const body = new URLSearchParams({
    grant_type: "refresh_token",
    refresh_token,
    client_id: chat.saved.client.client_id,
  });
  const raced = await Promise.all(addresses.map((each) => fetch(`${each}/oauth/token`, { method: "POST", body })));
  expect(raced.map(({ status }) => status)).toContain(400);
  expect(await statuses(access_token)).toEqual([401, 401]);
  await page.close();
});
