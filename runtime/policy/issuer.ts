import { isLoopback } from "../text/loopback.js";

/** What `isIssuer` takes, in words. */
export const ISSUER_FORM = "an https:// address, or an http:// one on loopback, with no user, query or fragment";

/** Whoever could alter what this address answers could sign in as anyone. */
export function isIssuer(text: string): boolean {
  if (!URL.canParse(text) || /[?#\s]/.test(text)) return false;
  const { protocol, hostname, username, password } = new URL(text);
  return !username && !password && (protocol === "https:" || (protocol === "http:" && isLoopback(hostname)));
}
