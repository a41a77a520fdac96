import type { IncomingMessage } from "node:http";
import { isLoopback } from "../../text/loopback.js";

export const NO_PUBLIC_URL =
  "OAuth needs the address under which clients reach this server. Give it as --public-url, or as publicUrl to openServer";

/**
 * The server's address, with no slash at its end. It is never the `Host` header's word alone, or a caller could choose
 * the audience that its token is checked against. So it is known only from a public URL, or on loopback.
 */
export function ownAddress({ headers, socket }: IncomingMessage, publicUrl: URL | undefined): string | undefined {
  if (publicUrl) return publicUrl.origin + publicUrl.pathname.replace(/\/$/, "");
  const address = socket.localAddress?.replace(/^::ffff:/, "") ?? "";
  if (!isLoopback(address)) return undefined;
  const isNamed = /^localhost(:|$)/i.test(headers.host ?? "");
  const name = isNamed ? "localhost" : address.includes(":") ? `[${address}]` : address;
  return new URL(`${"encrypted" in socket ? "https" : "http"}://${name}:${socket.localPort}`).origin;
}
