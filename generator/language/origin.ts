/** The origin as a browser would send it, or nothing if `text` is less or more than an origin. */
export function normalOrigin(text: string): string | undefined {
  if (!URL.canParse(text) || text.includes("*")) return undefined;
  const { protocol, host, href } = new URL(text);
  // URL's own `origin` is "null" for the schemes of browser extensions and desktop apps.
  const origin = `${protocol}//${host}`;
  return host !== "" && (href === origin || href === `${origin}/`) ? origin : undefined;
}
