/** Every entry repeats its base, and a non-ASCII host takes quadratic time to encode. */
const MAX_URL_LENGTH = 4096;

/** An absolute http(s) URL, or null. */
export function resolveLink(link: string | undefined, base: string | null): string | null {
  if (!link || link.length > MAX_URL_LENGTH) return null;
  const url = URL.parse(link, base ?? undefined);
  return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_LENGTH ? url.href : null;
}

/** Puts a link under a base that may itself be relative, which `URL` cannot do. Dot segments stay for `resolveLink`. */
export function joinLink(link: string, base: string): string {
  if (!link || /^([a-z][a-z\d+.-]*:|\/\/)/i.test(link)) return link;
  const [, origin = "", path = "", query = ""] = /^((?:[a-z]+:)?\/\/[^/?#]*)?([^?#]*)([^#]*)/i.exec(base) ?? [];
  if (link.startsWith("/")) return origin + link;
  if (link.startsWith("?")) return origin + path + link;
  if (link.startsWith("#")) return origin + path + query + link;
  return origin + (path.slice(0, path.lastIndexOf("/") + 1) || (origin && "/")) + link;
}
