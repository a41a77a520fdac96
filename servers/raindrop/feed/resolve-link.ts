/** Every entry repeats its base, and a non-ASCII host takes quadratic time to encode. */
const MAX_URL_LENGTH = 4096;

/** An absolute http(s) URL, or null. */
export function resolveLink(link: string | undefined, base: string | null): string | null {
  if (!link || link.length > MAX_URL_LENGTH) return null;
  const url = URL.parse(link, base ?? undefined);
  return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_LENGTH ? url.href : null;
}
