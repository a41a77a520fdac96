import type { IncomingMessage } from "node:http";

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function isLoopback(nameOrAddress: string): boolean {
  return LOOPBACK.test(nameOrAddress);
}

export interface OwnNames {
  readonly publicUrl?: URL;
  readonly allowedOrigins: readonly string[];
}

/**
 * Whether a page of another site may have sent this. On loopback that includes one whose name was made to resolve
 * here, which is same-origin to its browser and shows only in `Host`.
 */
export function isForeign({ headers, socket }: IncomingMessage, { publicUrl, allowedOrigins }: OwnNames): boolean {
  const host = headers.host?.toLowerCase() ?? "";
  const isLocal = isLoopback(host.replace(/:\d+$/, ""));
  if (isLoopback(socket.localAddress ?? "") && !isLocal && host !== publicUrl?.host) return true;
  const { origin } = headers;
  if (origin === undefined || origin === publicUrl?.origin || allowedOrigins.includes(origin)) return false;
  // A name that was made to resolve here has no certificate here.
  if ("encrypted" in socket && origin === `https://${host}`) return false;
  return !(isLocal && (origin === `http://${host}` || origin === `https://${host}`));
}
