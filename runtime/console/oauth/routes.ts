import type { OAuthGrants } from "../../access/oauth/grants.js";
import { ToolError } from "../../base/tool-error.js";
import { whyForeign } from "../../mcp/http/origin.js";
import type { Exchange } from "../exchange.js";
import type { OwnPage } from "../page.js";
import type { PageLayout } from "../render-page.js";
import { consentPage } from "./consent.js";
import type { Issuer } from "./issuer.js";

/** Clients come to these from other sites, and none of them takes the console's session. */
export const ISSUER_PATHS: RegExp =
  /^\/(oauth\/(authorize(\/[\w-]+)?|token|register|revoke|keys)|\.well-known\/(oauth-authorization-server|openid-configuration)(\/.*)?)$/;

export interface IssuerRoutes {
  answer(exchange: Exchange): Promise<void>;
  readonly consent: OwnPage;
}

/** The console's part in `--oauth`. oidc-provider is loaded when the first client comes. */
export function issuerRoutes(grants: OAuthGrants, layout: PageLayout): IssuerRoutes {
  let issuer: Promise<Issuer> | undefined;
  const load = (): Promise<Issuer> => {
    issuer ??= import("./issuer.js").then(({ Issuer }) => new Issuer(grants, layout));
    return issuer;
  };
  return {
    async answer(exchange) {
      const { request, options } = exchange;
      const foreign = whyForeign(request, { ...options, allowedOrigins: [request.headers.origin ?? ""] });
      if (foreign) throw new ToolError("forbidden", foreign);
      await (await load()).answer(exchange);
    },
    consent: consentPage(async (exchange) => (await load()).providerFor(exchange)),
  };
}
