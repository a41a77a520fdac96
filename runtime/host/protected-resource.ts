import type { IncomingMessage, ServerResponse } from "node:http";
import { CHALLENGES } from "../access/oauth/challenge.js";
import { OWN_SCOPE } from "../access/oauth/grants.js";
import { NO_PUBLIC_URL, ownAddress } from "../access/oauth/own-address.js";
import type { ConsoleOptions } from "../console/place.js";
import type { Listener } from "../mcp/http/endpoint.js";
import type { HttpReply } from "../mcp/http/reply.js";
import { rejection, send } from "../mcp/http/reply.js";
import { isIssuer } from "../policy/issuer.js";
import type { Host } from "./host.js";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";
/** Asks the endpoint itself for the metadata, in an app that gives us no other path. */
const AT_ENDPOINT = "?resource_metadata";
const OPEN_TO_ALL = { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" };

/** The endpoint as OAuth's protected resource: it says who issues its tokens, in its metadata and in each 401. */
export class ProtectedResource {
  readonly #scopes: readonly string[];

  private constructor(
    private readonly host: Host,
    private readonly path: string,
    private readonly options: ConsoleOptions,
  ) {
    this.#scopes = host.callers.provider ? Object.keys(host.server.policy.oauth?.scopes ?? {}) : [OWN_SCOPE];
  }

  /** Nothing for a host without OAuth. */
  static of(host: Host, options: ConsoleOptions): ProtectedResource | undefined {
    const { http } = host.server.catalogue;
    return http && (host.callers.provider || host.callers.grants) && new ProtectedResource(host, http.path, options);
  }

  /** `isWellKnown` says whether a request for the usual address of the metadata would come to us. */
  around(endpoint: Listener, isWellKnown = (_: IncomingMessage) => true): Listener {
    return (request, response) => {
      if (request.method !== "POST" && request.url?.endsWith(AT_ENDPOINT)) return this.answer(request, response);
      const { address, url } = this.#locate(request);
      const path = url?.startsWith(`${address}/`) ? url.slice(address?.length) : "";
      const metadata = url && (isWellKnown(request) ? address + WELL_KNOWN + path : url + AT_ENDPOINT);
      CHALLENGES.set(request, { endpoint: url, metadata, scopes: this.#scopes });
      endpoint(request, response);
    };
  }

  /** Behind a proxy that takes a prefix off, the endpoint's path may come with that prefix or without. */
  isAt(path: string): boolean {
    if (!path.startsWith(WELL_KNOWN)) return false;
    const { publicUrl, mcpPath = this.path } = this.options;
    const prefix = publicUrl?.pathname.replace(/\/$/, "") ?? "";
    const rest = path.slice(WELL_KNOWN.length);
    return rest === "" || rest === mcpPath || rest === prefix + mcpPath || prefix + rest === mcpPath;
  }

  answer(request: IncomingMessage, response: ServerResponse): void {
    send(response, this.#metadata(request));
  }

  #metadata(request: IncomingMessage): HttpReply {
    const { callers, server, log } = this.host;
    if (request.method === "OPTIONS") return { status: 204, headers: OPEN_TO_ALL };
    if (request.method !== "GET" && request.method !== "HEAD") return { status: 405, headers: { Allow: "GET" } };
    const { address, url } = this.#locate(request);
    if (!url) {
      log("error", `${NO_PUBLIC_URL}.`);
      return rejection(500, "internal: The server failed. Its log has the cause.");
    }
    const body = {
      resource: url,
      authorization_servers: [callers.provider?.issuer ?? address],
      scopes_supported: this.#scopes.length > 0 ? this.#scopes : undefined,
      bearer_methods_supported: ["header"],
      resource_name: server.catalogue.name,
    };
    return { status: 200, body, headers: OPEN_TO_ALL };
  }

  #locate(request: IncomingMessage): { address?: string; url?: string } {
    const { publicUrl, mcpPath } = this.options;
    const address = ownAddress(request, publicUrl);
    if (address) return { address, url: mcpPath ? new URL(address).origin + mcpPath : address + this.path };
    const { audience = "" } = this.host.callers.provider ?? {};
    return isIssuer(audience) ? { address: new URL(audience).origin, url: new URL(audience).href } : {};
  }
}
