import { ToolError } from "../base/tool-error.js";
import type { Answer, View } from "../definition/console.js";
import type { Exchange } from "./exchange.js";
import { failureOf } from "./failure.js";
import { translator } from "./language.js";
import { readForm, textsOf } from "./read-form.js";

const YEAR_MS = 365 * 86_400_000;
/** A second slash or a backslash would make it another site's address. */
const OWN_PATH = /^\/\w[\w\-/?=&%.+]*$/;

export async function showSignIn(exchange: Exchange): Promise<Answer> {
  const { parts, request } = exchange;
  const { code, next } = textsOf(request.query);
  // A HEAD comes from whatever previews a link, and must not use it up.
  if (code && request.method === "GET" && (await parts.sessions.end("link", code))) await exchange.signIn();
  else if (code) return refused(exchange, new ToolError("unauthorized", "This link has been used, or is too old."), {});
  else if (!(await exchange.visitor())) return signInView(exchange, { next });
  return { redirect: "/" };
}

/** A form with a name is an account's, and one without is the owner's. */
export async function signIn(exchange: Exchange): Promise<Answer> {
  const { parts, request } = exchange;
  const { login, password = "", next } = await readForm(exchange, "anonymous");
  try {
    if (login !== undefined) {
      await exchange.signIn(await parts.accounts.checkSignIn(login, password, request.ip ?? ""));
    } else {
      if (!parts.vault.hasPassword()) throw new ToolError("unauthorized", "The owner signs in with a one-time link.");
      await parts.vault.unlock(password);
      await exchange.signIn();
    }
    return { redirect: next && OWN_PATH.test(next) ? next : "/" };
  } catch (error) {
    return refused(exchange, error, { login, next });
  }
}

export async function chooseLanguage(exchange: Exchange): Promise<Answer> {
  const { language } = await readForm(exchange, "anonymous");
  exchange.setCookie("language", language === "zh-CN" ? language : "en", YEAR_MS);
  return {};
}

function refused(exchange: Exchange, error: unknown, typed: object): View {
  const { status, message } = failureOf(exchange, error);
  return { ...signInView(exchange, { ...typed, error: translator(exchange)(message) }), status };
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
      // A stranger sees this page, so it names no folder.
      command: `${server.catalogue.command} console`,
    },
  };
}
