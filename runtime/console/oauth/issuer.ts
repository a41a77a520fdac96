import type { Request, Response } from "express";
import { Provider as OidcProvider } from "oidc-provider";
import { type OAuthGrants, OWN_SCOPE } from "../../access/oauth/grants.js";
import { NO_PUBLIC_URL, ownAddress } from "../../access/oauth/own-address.js";
import { matchesDigest } from "../../base/secret-token.js";
import { assertFits } from "../../store/fit.js";
import { describeFailure } from "../../store/store.js";
import type { Exchange } from "../exchange.js";
import { translator } from "../language.js";
import type { PageLayout } from "../render-page.js";
import { renderPage } from "../render-page.js";
import { configurationOf, ROUTES } from "./configuration.js";
import { publicFetch } from "./public-fetch.js";

type Answer = (request: Request, response: Response) => Promise<void>;

/** The server as its own authorization server. The protocol is oidc-provider's, and this fits it into the console. */
export class Issuer {
  /** On loopback the server has an address by name and one by number, and is an issuer under each. */
  readonly #byAddress = new Map<string, { readonly provider: OidcProvider; readonly answer: Answer }>();
  readonly #exchanges = new WeakMap<object, Exchange>();

  constructor(
    private readonly grants: OAuthGrants,
    private readonly layout: PageLayout,
  ) {}

  async answer(exchange: Exchange): Promise<void> {
    const { parts, request, response } = exchange;
    const url = new URL(request.url, "http://localhost");
    if (request.method === "OPTIONS" && url.pathname === ROUTES.registration) {
      return void response
        .set({ "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" })
        .sendStatus(204);
    }
    parts.vault.assertUnlocked();
    await assertFits(parts);
    if (url.pathname === ROUTES.registration) response.set("Access-Control-Allow-Origin", "*");
    if (url.pathname === ROUTES.registration || url.pathname === ROUTES.authorization)
      await this.grants.limitBeginnings(request.ip ?? "");
    if (url.pathname === ROUTES.authorization) {
      // oidc-provider denies a request that has none of our scopes, and many clients name none.
      const asked = url.searchParams.get("scope")?.split(" ").filter(Boolean) ?? [];
      url.searchParams.set("scope", [...new Set([...asked, OWN_SCOPE])].join(" "));
    }
    // RFC 8414 puts an issuer's path after the well-known name.
    request.url = url.pathname.replace(/^(\/\.well-known\/[^/]+).*/, "$1") + url.search;
    request.originalUrl = request.url;
    const { answer } = this.#at(exchange);
    request.baseUrl = exchange.place.base;
    this.#exchanges.set(request, exchange);
    await answer(request, response);
  }

  providerFor(exchange: Exchange): OidcProvider {
    return this.#at(exchange).provider;
  }

  #at(exchange: Exchange): { readonly provider: OidcProvider; readonly answer: Answer } {
    const { request, options } = exchange;
    const address = ownAddress(request, options.publicUrl);
    if (address === undefined) throw new Error(NO_PUBLIC_URL);
    // oidc-provider makes its addresses and cookies from these, so they are ours and never the sender's.
    const { protocol, host } = new URL(address);
    Object.assign(request.headers, { "x-forwarded-proto": protocol.slice(0, -1), "x-forwarded-host": host });
    const known = this.#byAddress.get(address) ?? this.#open(exchange, address);
    this.#byAddress.set(address, known);
    return known;
  }

  #open({ parts, options: { oauth } }: Exchange, address: string): { provider: OidcProvider; answer: Answer } {
    const provider = new OidcProvider(address, {
      ...configurationOf(parts, this.grants, address),
      fetch: typeof oauth === "object" ? oauth.fetch : publicFetch,
      renderError: async (context, { error, error_description: detail }) => {
        const exchange = this.#exchanges.get(context.req) as Exchange;
        const t = translator(exchange);
        const message = t("The client's request to sign you in cannot be used. Start again from the client.");
        const data = { message, detail: detail ? `${error}: ${detail}` : error };
        context.type = "html";
        context.body = await renderPage(exchange, this.layout, {
          view: "console/error",
          title: t("That did not work"),
          data,
        });
      },
    });
    provider.proxy = true;
    provider.Client.prototype.compareClientSecret = function (this: { clientSecret?: string }, given: string) {
      return matchesDigest(given, this.clientSecret ?? "");
    };
    provider.on("server_error", (_, error) => parts.log("error", describeFailure(parts.store, error)));
    provider.use(async (context, next) => {
      await next();
      // That page's one job is to send a form to the client.
      if (context.oidc?.params?.response_mode === "form_post")
        context.set(
          "Content-Security-Policy",
          context.response.get("Content-Security-Policy").replace("form-action 'self';", ""),
        );
    });
    return { provider, answer: provider.callback() };
  }
}
