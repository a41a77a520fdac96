import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from "express";
import helmet from "helmet";
import { enabledDigest } from "../access/pipe-token.js";
import { ToolError } from "../base/tool-error.js";
import type { ConsolePage } from "../definition/console.js";
import { whyForeign } from "../mcp/http/origin.js";
import { managementApi, sendApiError } from "./api.js";
import { loadAssets } from "./assets.js";
import { setBodyDeadline } from "./body-deadline.js";
import { Exchange } from "./exchange.js";
import { navigationOf } from "./navigation.js";
import { ISSUER_PATHS, issuerRoutes } from "./oauth/routes.js";
import { Submissions } from "./once/submissions.js";
import { type Outcome, refusalOf } from "./outcome.js";
import type { OwnPage } from "./page.js";
import { ACCESS_PAGES } from "./pages/access.js";
import { ACCOUNT_PAGES } from "./pages/accounts.js";
import { APPROVAL_PAGES } from "./pages/approvals.js";
import { AUDIT_PAGE } from "./pages/audit.js";
import { BIN_PAGES } from "./pages/bin.js";
import { RECORD_PAGES } from "./pages/records.js";
import { SWITCH_PAGE, SWITCHES_PAGE } from "./pages/switches.js";
import { TOKEN_PAGES } from "./pages/tokens.js";
import { VAULT_PAGES } from "./pages/vault.js";
import type { ConsoleParts } from "./parts.js";
import type { ConsoleOptions } from "./place.js";
import { auditedContext } from "./records/audited-context.js";
import type { PageLayout } from "./render-page.js";
import { sendOutcome } from "./send-outcome.js";
import { type Serving, servePage } from "./serve-page.js";
import { chooseLanguage, showSignIn, signIn, tellSession } from "./sign-in.js";
import { loadTemplates } from "./templates.js";

const [SELF, NONE] = [["'self'"], ["'none'"]];

const SECURITY_HEADERS = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: [...SELF, "data:"],
      connectSrc: SELF,
      formAction: SELF,
      baseUri: NONE,
      frameAncestors: NONE,
    },
  },
  // Under no-referrer, a browser would send the console's own forms with `Origin: null`.
  referrerPolicy: { policy: "same-origin" },
  strictTransportSecurity: { includeSubDomains: false },
  xFrameOptions: { action: "deny" },
});

/** The console and the management API. It answers every request that it is given. */
export function consoleApp(parts: ConsoleParts, options: ConsoleOptions): Express {
  const { catalogue, extension } = parts.server;
  const { pages: added = [], views, styles } = extension?.console ?? {};
  const layout: PageLayout = {
    render: loadTemplates(views),
    assets: loadAssets(styles),
    managing: managingPages(parts),
  };
  const exchangeOf = (request: Request, response: Response) => new Exchange(parts, options, request, response);
  const serving = { layout, submissions: new Submissions(parts) };
  const open =
    (answer: (exchange: Exchange, serving: Serving) => Promise<Outcome>): RequestHandler =>
    async (request, response) => {
      const exchange = exchangeOf(request, response);
      await sendOutcome(exchange, layout, await answer(exchange, serving));
    };

  const app = express();
  if (options.trustProxy) app.set("trust proxy", 1);
  app.use(SECURITY_HEADERS, (request, response, next) => {
    response.set("Cache-Control", "no-store");
    setBodyDeadline(request, response);
    next();
  });
  const issuer = parts.callers.grants && issuerRoutes(parts.callers.grants, layout);
  if (issuer) app.all(ISSUER_PATHS, (request, response) => issuer.answer(exchangeOf(request, response)));
  app.use((request, _, next) => {
    refuseOtherSites(request, options);
    next();
  });
  app.get("/assets{/:version}/:name", layout.assets.serve);
  if (catalogue.http) app.use(managementApi(exchangeOf));
  app.route("/sign-in").get(open(showSignIn)).post(open(signIn));
  app.get("/sign-in/session", (request, response) => tellSession(exchangeOf(request, response)));
  app.post("/language", open(chooseLanguage));

  const pages = [...layout.managing, ...RECORD_PAGES, ...BIN_PAGES, ...added.map(ofExtension), ...entrances(layout)];
  for (const page of issuer ? [issuer.consent, ...pages] : pages) {
    for (const method of (["get", "post"] as const).filter((name) => page[name])) {
      app[method](page.path, (request, response) => servePage(exchangeOf(request, response), serving, page, method));
    }
  }

  app.use(() => {
    throw new ToolError("not_found", "There is nothing at this path.");
  });
  app.use(async (error: unknown, request: Request, response: Response, _: NextFunction) => {
    // A request whose body was late has had its answer.
    if (response.headersSent) return;
    const exchange = exchangeOf(request, response);
    if (/^\/(api|\.well-known)\//.test(request.path) || request.accepts("json", "html") !== "html")
      sendApiError(exchange, error);
    else await sendOutcome(exchange, layout, refusalOf(exchange, error));
  });
  return app;
}

function managingPages({ server: { catalogue, policy, tools }, site }: ConsoleParts): OwnPage[] {
  const switches = catalogue.pipe ? [SWITCH_PAGE] : [SWITCH_PAGE, SWITCHES_PAGE];
  return [
    ...(catalogue.pipe ? ACCESS_PAGES : []),
    ...(tools.some(({ confirm }) => confirm) ? APPROVAL_PAGES : []),
    ...(catalogue.http ? TOKEN_PAGES : []),
    ...(Object.keys(policy.switches).length > 0 ? switches : []),
    AUDIT_PAGE,
    ...(catalogue.http ? ACCOUNT_PAGES : []),
    ...(catalogue.pipe && !site.database ? VAULT_PAGES : []),
  ];
}

function entrances({ managing }: PageLayout): OwnPage[] {
  return [
    {
      path: "/",
      for: "everyone",
      async get({ as, t }, { parts }) {
        const isOff = parts.server.catalogue.pipe && enabledDigest(parts.site.data) === undefined;
        return { redirect: !as && isOff ? "/access" : navigationOf(parts, managing, as, t).flat()[0]?.path };
      },
    },
    {
      path: "/sign-out",
      for: "everyone",
      async post(_, exchange) {
        await exchange.signOut();
        return { redirect: "/sign-in" };
      },
    },
  ];
}

/** An extension gets its usual context, and nothing of the account but its name. */
function ofExtension(page: ConsolePage): OwnPage {
  const adapted = (method: "get" | "post"): OwnPage["get"] => {
    const answer = page[method]?.bind(page);
    return (
      answer &&
      (({ as, records: _, ...visit }, { parts }) =>
        answer(visit, as ? parts.extensionContext() : auditedContext(parts)))
    );
  };
  return { ...page, get: adapted("get"), post: adapted("post") };
}

function refuseOtherSites(request: Request, { publicUrl }: ConsoleOptions): void {
  // Another port of this machine is the same site to a browser, which then sends it the cookie.
  const isFromElsewhere = /^(cross|same)-site$/.test(request.get("Sec-Fetch-Site") ?? "");
  const isFollowedLink = request.method === "GET" && request.get("Sec-Fetch-Dest") === "document";
  const reason =
    whyForeign(request, { publicUrl, allowedOrigins: [] }) ??
    (isFromElsewhere && !isFollowedLink ? "The request came from a page of another site." : undefined);
  if (reason) throw new ToolError("forbidden", reason);
}
