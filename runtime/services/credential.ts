import { ToolError } from "../base/tool-error.js";
import type { Auth } from "../definition/service.js";
import type { Setting } from "../definition/source.js";
import { settingOf } from "../definition/source.js";
import type { Values } from "../schema/schema.js";
import { isValues } from "../schema/schema.js";
import type { Outgoing } from "./build-request.js";
import { ServiceReply } from "./reply.js";
import type { ServiceParts } from "./service.js";

const TOKEN_WAIT_MS = 10_000;
/** A token is replaced this long before it ends, or halfway if it is short-lived. */
const EARLY_MS = 30_000;

type Grant = Extract<Auth, { clientCredentials: unknown }>["clientCredentials"];

/** A setting that must be the address of a web server. The message never repeats it. */
export function webAddress(setting: Setting, config: Readonly<Values>, what: string): URL {
  const text = settingOf(setting, config) ?? "";
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new ToolError("unavailable", `${what} must be an http or https address, with no user or password in it.`);
}

const basic = (user = "", password = ""): string => Buffer.from(`${user}:${password}`).toString("base64");

/** How the server signs in to one service. */
export class Credential {
  /** Every text that would let someone else do so. It is a new list whenever that changes. */
  secrets: readonly string[];
  readonly #lasting: readonly string[];
  #token: { readonly text: Promise<string>; ends: number } | undefined;

  constructor(
    private readonly service: string,
    private readonly auth: Auth | undefined,
    private readonly parts: Pick<ServiceParts, "config" | "send" | "log">,
  ) {
    const settings = !auth
      ? []
      : "bearer" in auth
        ? [auth.bearer]
        : "value" in auth
          ? [auth.value]
          : "basic" in auth
            ? [auth.basic.password]
            : [auth.clientCredentials.secret];
    const pair = auth && "basic" in auth ? [basic(this.#text(auth.basic.user), this.#text(auth.basic.password))] : [];
    this.#lasting = [...settings.flatMap((setting) => this.#text(setting) ?? []), ...pair];
    this.secrets = this.#lasting;
  }

  /** With an optional setting that is unset, the request goes without. */
  async addTo(request: Outgoing): Promise<Outgoing> {
    const { auth } = this;
    const [key] = this.#lasting;
    // A key that was read from a file may end with its line.
    const withHeader = (name: string, value: string): Outgoing => ({
      ...request,
      headers: Object.assign({}, request.headers, { [name.toLowerCase()]: value.trim() }),
    });
    if (!auth) return request;
    if ("basic" in auth) return withHeader("authorization", `Basic ${this.#lasting.at(-1)}`);
    if ("clientCredentials" in auth)
      return withHeader("authorization", `Bearer ${await this.#tokenFor(auth.clientCredentials)}`);
    if (key === undefined) return request;
    if (!("query" in auth))
      return "header" in auth ? withHeader(auth.header, key) : withHeader("authorization", `Bearer ${key}`);
    const url = new URL(request.url);
    url.search += `${url.search && "&"}${new URLSearchParams({ [auth.query]: key })}`;
    return { ...request, url };
  }

  /** Drops a token that was refused, and says whether there will be another. */
  renew(): boolean {
    const had = this.#token !== undefined;
    this.#token = undefined;
    return had;
  }

  /** Calls that arrive together wait for one token, which none of them can cancel. */
  #tokenFor(grant: Grant): Promise<string> {
    if (this.#token && performance.now() < this.#token.ends) return this.#token.text;
    const token = {
      ends: Number.POSITIVE_INFINITY,
      text: this.#fetchToken(grant).then(
        ({ text, lifeMs }) => {
          token.ends = performance.now() + Math.max(lifeMs - EARLY_MS, lifeMs / 2);
          // A reply to an earlier request may still repeat the last one.
          this.secrets = [...this.#lasting, ...this.secrets.slice(this.#lasting.length).slice(-1), text];
          return text;
        },
        (error) => {
          token.ends = 0;
          if (error instanceof ToolError) throw error;
          this.parts.log(
            "warn",
            `No token came for the service ${this.service}: ${(error.cause ?? error).code ?? error.name}.`,
          );
          throw new ToolError("unavailable", `The sign-in to the service ${this.service} did not answer.`);
        },
      ),
    };
    this.#token = token;
    return token.text;
  }

  async #fetchToken({ tokenUrl, id, secret, scope }: Grant): Promise<{ text: string; lifeMs: number }> {
    const url = webAddress(tokenUrl, this.parts.config, `The tokenUrl of the service ${this.service}`);
    const [user, password] = [id, secret].map((setting) => encodeURIComponent(this.#text(setting) ?? ""));
    const scopes = scope && this.#text(scope);
    const response = await this.parts.send(url, {
      method: "POST",
      headers: {
        authorization: `Basic ${basic(user, password)}`,
        accept: "application/json",
        "content-type": "application/x-www-form-urlencoded",
      },
      body: new URLSearchParams({ grant_type: "client_credentials", ...(scopes && { scope: scopes }) }).toString(),
      redirect: "manual",
      signal: AbortSignal.timeout(TOKEN_WAIT_MS),
    });
    const granted = (await ServiceReply.read(url, response))?.json;
    if (
      response.status < 300 &&
      isValues(granted) &&
      typeof granted.access_token === "string" &&
      /^[!-~]+$/.test(granted.access_token)
    )
      return { text: granted.access_token, lifeMs: Number(granted.expires_in) * 1000 || Number.POSITIVE_INFINITY };
    const why =
      response.status === 400 || response.status === 401
        ? "The server's own credential was refused by"
        : "No token came from";
    throw new ToolError(
      "unavailable",
      `${why} the sign-in to the service ${this.service}, which answered ${response.status}.`,
    );
  }

  #text(setting: Setting): string | undefined {
    return settingOf(setting, this.parts.config);
  }
}
