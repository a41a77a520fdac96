import { csrfTokenOf } from "../access/sessions.js";
import { ToolError } from "../base/tool-error.js";
import type { View } from "../definition/console.js";
import { isLoopback } from "../text/loopback.js";
import type { Exchange } from "./exchange.js";
import { translator } from "./language.js";
import { type FormRefusal, type Outcome, outcomeOf, refusalOf } from "./outcome.js";
import { readForm, textsOf } from "./read-form.js";
import type { Serving } from "./serve-page.js";

const YEAR_MS = 365 * 86_400_000;
/** A second slash or a backslash would make it another site's address. */
const OWN_PATH = /^\/\w[\w\-/?=&%.+]*$/;
const PROXY_HEADER = /^(forwarded|via|x-real-ip|x-forwarded-.*)$/;

export async function showSignIn(exchange: Exchange, serving: Serving): Promise<Outcome> {
  const { parts, request } = exchange;
  const { code, next } = textsOf(request.query);
  // A HEAD comes from whatever previews a link, and must not use it up.
  if (code && request.method === "GET" && (await parts.sessions.end("link", code))) await exchange.signIn();
  else if (code) {
    const error = new ToolError("unauthorized", "This link has been used, or is too old.");
    return refused(exchange, serving, refusalOf(exchange, error), {});
  } else if (!(await exchange.visitor())) return outcomeOf(exchange, serving.layout, signInView(exchange, { next }));
  return { kind: "redirect", redirect: "/" };
}

/** A form with a name is an account's, and one without is the owner's. */
export async function signIn(exchange: Exchange, serving: Serving): Promise<Outcome> {
  const { parts, request } = exchange;
  const form = await readForm(exchange, "anonymous");
  const { login, password = "", next } = form;
  const enter = async (): Promise<Outcome> => {
    if (login === undefined) await parts.vault.unlock(password);
    const account = login === undefined ? login : await parts.accounts.checkSignIn(login, password, request.ip ?? "");
    await exchange.signIn(account);
    return { kind: "redirect", redirect: next && OWN_PATH.test(next) ? next : "/" };
  };
  const refuse = (error: unknown): Outcome => ({ ...refusalOf(exchange, error), field: "password" });
  const outcome =
    login === undefined && !parts.vault.hasPassword()
      ? refuse(new ToolError("unauthorized", "The owner signs in with a one-time link."))
      : await serving.submissions.once(exchange, { form, files: {} }, () => enter().catch(refuse));
  const needsPage = outcome.kind === "refusal" && !exchange.isScripted;
  return needsPage ? refused(exchange, serving, outcome, { login, next }) : outcome;
}

/** Lets a page that has outlived its session go on in the new one. No other origin can read this. */
export async function tellSession(exchange: Exchange): Promise<void> {
  const session = (await exchange.visitor())?.session;
  exchange.response.json(session ? { account: session.account, csrfToken: csrfTokenOf(session) } : {});
}

export async function chooseLanguage(exchange: Exchange): Promise<Outcome> {
  const { language } = await readForm(exchange, "anonymous");
  exchange.setCookie("language", language === "zh-CN" ? language : "en", YEAR_MS);
  return { kind: "redirect" };
}

function refused(exchange: Exchange, { layout }: Serving, { status, message, detail }: FormRefusal, typed: object) {
  return outcomeOf(exchange, layout, { ...signInView(exchange, { ...typed, error: message, detail }), status });
}

function signInView(exchange: Exchange, typed: object): View {
  const { server, vault } = exchange.parts;
  const isLocked = vault.isLocked();
  return {
    view: "console/sign-in",
    title: translator(exchange)(isLocked ? "The vault is locked" : "Sign in"),
    data: {
      ...typed,
      isLocked,
      hasAccounts: server.catalogue.http !== undefined && !isLocked,
      hasPassword: vault.hasPassword(),
      ...linkCommand(exchange),
    },
  };
}

/** Someone on the network learns which options the command needs, and no path. Nobody gets a database's address. */
function linkCommand(exchange: Exchange): { command: string; hasBlanks: boolean } {
  const { server, site } = exchange.parts;
  const whole = site.commandLine("console");
  if (isFromThisMachine(exchange)) return { command: whole, hasBlanks: site.database !== undefined };
  const options = (whole.includes(" --data ") ? " --data FOLDER" : "") + (site.database ? " --database URL" : "");
  return { command: `${server.catalogue.command} console${options}`, hasBlanks: options !== "" };
}

/** A proxy on this machine connects from loopback too, so any sign of one counts against it. */
function isFromThisMachine({ request, options }: Exchange): boolean {
  const isProxied =
    options.publicUrl || options.trustProxy || Object.keys(request.headers).some((name) => PROXY_HEADER.test(name));
  return !isProxied && isLoopback(request.socket.remoteAddress ?? "");
}
