/** The guards inside the stage `run`, which every request to a service meets. */
export const REQUEST_GUARDS = {
  /** An argument as one part of a path. Nothing if it would change the path's shape. */
  segment: (text: string): string | undefined => (/^\.{0,2}$/.test(text) ? undefined : encodeURIComponent(text)),
  /** Whether an address that the service gave is the service's own, and so may get the credential. */
  isOwn: (url: URL, base: URL): boolean =>
    url.origin === base.origin && !url.username && `${url.pathname}/`.startsWith(base.pathname.replace(/\/?$/, "/")),
} as const;

export type RequestGuards = typeof REQUEST_GUARDS;
