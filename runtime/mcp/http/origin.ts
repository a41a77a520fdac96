import type { IncomingMessage } from "node:http";
import { isLoopback } from "../../text/loopback.js";

export interface OwnNames {
  readonly publicUrl?: URL;
  readonly allowedOrigins: readonly string[];
}

const FOREIGN_HOST =
  "The Host header is not a name of this server. To reach it under another name, give that address as --public-url.";
const FOREIGN_ORIGIN =
  "The Origin header is not allowed. Behind a proxy, give the server's address as --public-url. " +
  "Another site needs its place in the spec's http.allowedOrigins.";

/**
 * Why a page of another site may have sent this, if it may. On loopback that includes one whose name was made to
 * resolve here, which is same-origin to its browser and shows only in `Host`.
 */
export function whyForeign({ headers, socket }: IncomingMessage, names: OwnNames): string | undefined {
  const { publicUrl, allowedOrigins } = names;
  const host = headers.host?.toLowerCase() ?? "";
  const isLocal = isLoopback(host.replace(/:\d+$/, ""));
  if (isLoopback(socket.localAddress ?? "") && !isLocal && host !== publicUrl?.host) return FOREIGN_HOST;
  const { origin } = headers;
  if (origin === undefined || origin === publicUrl?.origin || allowedOrigins.includes(origin)) return undefined;
  // A name that was made to resolve here has no certificate here.
  if ("encrypted" in socket && origin === `https://${host}`) return undefined;
  return isLocal && (origin === `http://${host}` || origin === `https://${host}`) ? undefined : FOREIGN_ORIGIN;
}
