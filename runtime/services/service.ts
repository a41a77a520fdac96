import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../base/log.js";
import { RateLimited, ToolError } from "../base/tool-error.js";
import type { Cancellation } from "../core/cancellation.js";
import type { ServiceDefinition } from "../definition/service.js";
import type { Scrub } from "../guards/scrubber.js";
import { scrubber } from "../guards/scrubber.js";
import { isSafeMethod } from "../policy/requests.js";
import type { Values } from "../schema/schema.js";
import { MASK } from "../text/mask.js";
import type { Outgoing } from "./build-request.js";
import { Credential, webAddress } from "./credential.js";
import { redirectOf } from "./outgoing.js";
import { ServiceReply } from "./reply.js";
import type { RequestGuards } from "./request-guards.js";
import type { Send } from "./send.js";
import { LARGEST_REPLY_MIB } from "./send.js";

const MOST_TRIES = 3;
const FIRST_WAIT_MS = 100;
const MOST_REDIRECTS = 5;
/** Masking a shorter one would garble replies and hide next to nothing. */
const SHORTEST_MASKED = 6;
/** With these, the request never left. */
const UNSENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

const MAY_HAVE_HAPPENED = "The request may have happened, so check before you repeat it.";

export interface ServiceParts {
  readonly config: Readonly<Values>;
  readonly send: Send;
  readonly guards: RequestGuards;
  readonly log: Log;
  /** Masks the secrets of the config. */
  readonly scrub?: Scrub;
}

/** One attempt's end, short of a reply that can be used. */
interface Setback {
  readonly error: ToolError;
  /** Set if it may go better after this long. */
  readonly waitMs?: number;
}

/** An API, with the server's credential for it. */
export class Service {
  readonly config: Readonly<Values>;
  readonly guards: RequestGuards;
  readonly #credential: Credential;
  #base: URL | undefined;
  #masking: { readonly secrets: readonly string[]; readonly scrub?: Scrub } | undefined;

  constructor(
    readonly name: string,
    readonly definition: ServiceDefinition,
    private readonly parts: ServiceParts,
  ) {
    this.config = parts.config;
    this.guards = parts.guards;
    this.#credential = new Credential(name, definition.auth, parts);
  }

  get base(): URL {
    this.#base ??= webAddress(this.definition.url, this.config, `The url of the service ${this.name}`);
    return this.#base;
  }

  /** The address of a path, which may have a query, below the service's own. */
  at(path: string): URL {
    const { origin, pathname, search } = this.base;
    const url = new URL(origin + pathname.replace(/\/$/, "") + path);
    if (search) url.search = [search, url.search].flatMap((query) => query.slice(1) || []).join("&");
    return url;
  }

  /** Masks those parts of the credential that are no secrets of the config, such as a token that it was given. */
  get scrubOwn(): Scrub | undefined {
    const { secrets } = this.#credential;
    if (this.#masking?.secrets !== secrets) {
      const open = secrets.filter((secret) => secret.length >= SHORTEST_MASKED && this.parts.scrub?.(secret) !== MASK);
      this.#masking = { secrets, scrub: open.length > 0 ? scrubber(open) : undefined };
    }
    return this.#masking.scrub;
  }

  readonly scrub: Scrub = (text) => {
    const masked = this.parts.scrub?.(text) ?? text;
    return this.scrubOwn?.(masked) ?? masked;
  };

  /** An address that the service gave, without the credential that it may repeat. Nothing if it leads elsewhere. */
  own(given: URL): URL | undefined {
    const [url, { auth }] = [new URL(given), this.definition];
    if (auth && "query" in auth) url.searchParams.delete(auth.query);
    return this.guards.isOwn(url, this.base) ? url : undefined;
  }

  /** Gives a successful reply, or throws what the caller should hear. Only a read is ever sent again. */
  async exchange(request: Outgoing, cancellation: Cancellation, limitMs: number): Promise<ServiceReply> {
    const ends = performance.now() + limitMs;
    const { signal } = cancellation;
    const tooLate = () =>
      this.#failure(`The service ${this.name} did not answer within the tool's time limit.`, request);
    const timer = setTimeout(() => cancellation.cancel(tooLate()), limitMs);
    try {
      for (let tries = 1; ; tries++) {
        const outcome = await this.#attempt(request, signal, FIRST_WAIT_MS * 4 ** (tries - 1));
        if (outcome instanceof ServiceReply) return outcome;
        const { error, waitMs = Number.POSITIVE_INFINITY } = outcome;
        if (!isSafeMethod(request.method) || tries === MOST_TRIES || performance.now() + waitMs >= ends) throw error;
        await sleep(waitMs, undefined, { signal });
      }
    } finally {
      clearTimeout(timer);
    }
  }

  async #attempt(request: Outgoing, signal: AbortSignal, usualWaitMs: number): Promise<ServiceReply | Setback> {
    let reply: ServiceReply | string;
    try {
      reply = await this.#follow(request, signal);
    } catch (error) {
      if (signal.aborted || error instanceof ToolError) throw error;
      const { code = "", message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      this.parts.log("warn", this.scrub(`A request to the service ${this.name} failed: ${code} ${message}`));
      const isUnsent = UNSENT.test(code);
      return {
        error: this.#failure(
          isUnsent ? `The service ${this.name} cannot be reached.` : `The service ${this.name} broke off.`,
          isUnsent ? undefined : request,
        ),
        waitMs: usualWaitMs,
      };
    }
    if (typeof reply === "string") return { error: this.#failure(reply, request) };

    const { status, waitMs } = reply;
    if (status < 300) return reply;
    if (status === 429)
      return {
        error: new RateLimited(`calls to the service ${this.name}`, waitMs ?? 1000),
        waitMs: waitMs ?? usualWaitMs,
      };
    if (status >= 500)
      return {
        error: this.#failure(`The service ${this.name} answered ${status}.`, request),
        waitMs: waitMs ?? usualWaitMs,
      };
    if (status !== 401)
      return {
        error: reply.refusal(this.name, this.scrub) ?? this.#failure(`The service ${this.name} answered ${status}.`),
      };
    const error = new ToolError(
      "unavailable",
      `The server's own credential was refused by the service ${this.name}. Tell its owner.`,
    );
    return { error, waitMs: this.#credential.renew() ? 0 : undefined };
  }

  /** Gives the reply, or a sentence on why there is none. */
  async #follow(first: Outgoing, signal: AbortSignal): Promise<ServiceReply | string> {
    for (let request = first, count = 0; ; count++) {
      const { method, body, url, headers } = await this.#credential.addTo(request);
      signal.throwIfAborted();
      const response = await this.parts.send(url, { method, headers, body, signal, redirect: "manual" });
      const reply = await ServiceReply.read(request.url, response);
      const to = redirectOf(response, request.url);
      if (!to) return reply ?? `The service ${this.name} sent more than ${LARGEST_REPLY_MIB} MiB.`;
      const own = this.own(to);
      // Only 303 says that a write is done, and that its result is to be fetched.
      if (!own || count === MOST_REDIRECTS || !(isSafeMethod(method) || response.status === 303))
        return `The service ${this.name} answered with a redirect, which is not followed.`;
      request = { method: method === "HEAD" ? method : "GET", url: own, headers: first.headers };
    }
  }

  /** `sent` is given if the request may have arrived. */
  #failure(sentence: string, sent?: Outgoing): ToolError {
    const effect = sent && !isSafeMethod(sent.method) ? ` ${MAY_HAVE_HAPPENED}` : "";
    return new ToolError("unavailable", sentence + effect);
  }
}
