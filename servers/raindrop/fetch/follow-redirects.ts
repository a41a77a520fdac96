import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import querystring from "node:querystring";
import { FeedError } from "../feed/feed-error.js";
import { resolveLink } from "../feed/resolve-link.js";
import { type Guard, guardedGet } from "./guarded-get.js";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** The first response that is not a redirect, and its address without credentials. */
export async function followRedirects(
  start: string,
  headers: OutgoingHttpHeaders,
  guard: Guard,
): Promise<{ response: IncomingMessage; address: string }> {
  let url = new URL(start);
  let login: OutgoingHttpHeaders | undefined;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.username || url.password) login = { authorization: basicAuth(url) };
    // Relative links resolve against this address, and would carry the password into every entry.
    url.username = url.password = "";

    const response = await guardedGet(url, { ...headers, ...login }, guard);
    if (!REDIRECTS.has(response.statusCode ?? 0)) return { response, address: url.href };
    response.destroy();

    const next = redirectTarget(response, url);
    if (next.origin !== url.origin) login = undefined;
    url = next;
  }
  throw new FeedError("The feed redirects more than 5 times. Use the address where it ends up.");
}

function basicAuth({ username, password }: URL): string {
  // Unlike `decodeURIComponent`, this accepts a password with a bare `%`.
  return `Basic ${Buffer.from(querystring.unescape(`${username}:${password}`)).toString("base64")}`;
}

function redirectTarget({ headers }: IncomingMessage, from: URL): URL {
  // Node reads headers as Latin-1, and sites send this one as UTF-8.
  const target = resolveLink(Buffer.from(headers.location ?? "", "latin1").toString(), from.href);
  if (target) return new URL(target);
  throw new FeedError("The feed redirects to something that is not an HTTP address. Ask its publisher to repair it.");
}
