import { parse } from "cookie";
import type { Request, Response } from "express";
import type { Account } from "../access/accounts.js";
import { csrfTokenOf, type Session } from "../access/sessions.js";
import { digestOf, matchesDigest } from "../base/secret-token.js";
import { ToolError } from "../base/tool-error.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import type { ConsoleParts } from "./parts.js";
import { type ConsoleOptions, type ConsolePlace, placeOf } from "./place.js";

const HOUR_MS = 3_600_000;
const ACCOUNT_SESSION_MS = 30 * 24 * HOUR_MS;
const OWNER_SESSION_MS = 12 * HOUR_MS;

type CookieName = "session" | "notice" | "language";

export interface Visitor {
  readonly session: Session;
  /** The owner has none. */
  readonly account?: Account;
}

/** One request to the console with its response, and the cookies that say who sent it. */
export class Exchange {
  readonly place: ConsolePlace;

  constructor(
    readonly parts: ConsoleParts,
    readonly options: ConsoleOptions,
    readonly request: Request,
    readonly response: Response,
  ) {
    this.place = placeOf(request, options);
  }

  /** Whether a page is refreshing itself. */
  get isLive(): boolean {
    return this.request.get("X-Live") !== undefined;
  }

  /** Whether the console's script has sent a form, and the browser is still on that form's page. */
  get isScripted(): boolean {
    return this.request.get("X-Form") !== undefined;
  }

  /** Whether a person is at work, which a page that refreshes itself must say. */
  get isActivity(): boolean {
    return !this.isLive || this.request.get("X-Live") === "typing";
  }

  cookie(name: CookieName): string | undefined {
    return parse(this.request.headers.cookie ?? "")[this.#fullName(name)];
  }

  /** Without a value, the cookie is removed. */
  setCookie(name: CookieName, value = "", maxAge = 0): void {
    const { base, isHttps } = this.place;
    this.response.cookie(this.#fullName(name), value, {
      httpOnly: true,
      sameSite: "lax",
      secure: isHttps,
      path: base || "/",
      maxAge,
    });
  }

  async visitor(): Promise<Visitor | undefined> {
    const secret = this.cookie("session");
    const session = secret ? await this.parts.sessions.find(secret) : undefined;
    if (!session || session.account === OWNER_ACCOUNT) return session && { session };
    const account = await this.parts.accounts.named(session.account);
    return account && { session, account };
  }

  /** Signs in an account, or without one the owner, in the place of whoever was signed in. */
  async signIn(account?: Account): Promise<Session> {
    await this.#endSession();
    const lifetimeMs = account ? ACCOUNT_SESSION_MS : OWNER_SESSION_MS;
    const session = await this.parts.sessions.start("session", account?.name ?? OWNER_ACCOUNT, lifetimeMs);
    // A change of password ends the sessions that exist, and may have come while the old one was being checked.
    if (account && !(await this.parts.accounts.hasSamePassword(account))) {
      await this.parts.sessions.end("session", session.secret);
      throw new ToolError("unauthorized", "The name or the password is wrong.");
    }
    this.setCookie("session", session.secret, lifetimeMs);
    return session;
  }

  async signOut(): Promise<void> {
    await this.#endSession();
    this.setCookie("session");
  }

  async #endSession(): Promise<void> {
    const secret = this.cookie("session");
    if (secret) await this.parts.sessions.end("session", secret);
  }

  #fullName(name: CookieName): string {
    return `${this.parts.server.catalogue.command}_${name}`;
  }
}

export function isCsrfToken({ session }: Visitor, given: string | undefined): boolean {
  return given !== undefined && matchesDigest(given, digestOf(csrfTokenOf(session)));
}
