import { FeedError } from "./feed-error.js";
import { resolveLink } from "./resolve-link.js";

/** One spelling for each feed address, or a `FeedError`. It keeps credentials and the query, so never log it. */
export function normalizeFeedUrl(text: string): string {
  const address = resolveLink(text.trim().split("#", 1)[0], null);
  if (address) return address;
  throw new FeedError(
    "This is not an HTTP address. Use one that starts with https:// or http:// and has at most 4,096 characters.",
  );
}

/** `normalizeFeedUrl` gives no such address, so only the `subscribe` command can have stored one. */
export function isFile(address: string): boolean {
  return address.startsWith("file:");
}

export function withoutLogin(address: string): string {
  return address.replace(/^([a-z]+:\/\/)[^/]*@/i, "$1");
}

/** Whether it is an address as a browser shows one, without its scheme. */
export function lacksScheme(text: string): boolean {
  return /^(localhost|\[[\da-f:]+\]|[\p{L}\p{N}_-]+((\.[\p{L}\p{N}_-]+)+|(?=:\d)))(:\d+)?([/?#]|$)/iu.test(text.trim());
}

/** Gives an address that has no login the login of another, if both are on one origin. */
export function withLoginOf(other: string, address: string): string {
  const [from, url] = [new URL(other), new URL(address)];
  if (url.origin !== from.origin || url.username || url.password) return address;
  [url.username, url.password] = [from.username, from.password];
  return url.href;
}
