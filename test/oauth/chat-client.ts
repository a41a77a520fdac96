import {
  Client,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { PASSWORD } from "../harness/server.js";
import { listen } from "./company.js";

/** The SDK's OAuth client, which knows only a URL, and sends its user to `page` to sign in. */
export async function chatClient(url: string, page: Page, clientMetadataUrl?: string) {
  const redirectUrl = `${await listen((_, response) => response.end("Back in the chat."))}/callback`;
  // biome-ignore lint/suspicious/noExplicitAny: the SDK gets back what it has saved.
  const saved: Record<string, any> = {};
  const keep = (name: string) => (value: unknown) => void Object.assign(saved, { [name]: value });
  const authProvider: OAuthClientProvider = {
    redirectUrl,
    clientMetadataUrl,
    clientMetadata: {
      client_name: "Chat <b>app</b>",
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => saved.client,
    saveClientInformation: keep("client"),
    tokens: () => saved.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keep("discovery"),
    invalidateCredentials: () => keep("tokens")(undefined),
    redirectToAuthorization: async (address) => void (await page.goto(address.href)),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const connect = async () => {
    const client = new Client({ name: "chat", version: "1.0.0" });
    await client.connect(transport());
    onTestFinished(() => client.close());
    return client;
  };
  const answer = async () => {
    await page.waitForURL(`${redirectUrl}*`);
    return new URL(page.url()).searchParams;
  };
  return {
    saved,
    redirectUrl,
    answer,
    /** Leaves the page where the user is asked to sign in. */
    begin: () => expect(connect()).rejects.toThrow(UnauthorizedError),
    async finish() {
      await transport().finishAuth(await answer());
      return connect();
    },
  };
}

export async function enterPassword(page: Page, login: string) {
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill(PASSWORD);
  await page.keyboard.press("Enter");
}
