import type { IncomingMessage } from "node:http";

/** What a request to an endpoint with OAuth is told if it is refused, so that its client can sign its user in. */
export interface Challenge {
  /** The endpoint's public URL, if that is known. */
  readonly endpoint?: string;
  /** The URL of its protected-resource metadata. */
  readonly metadata?: string;
  readonly scopes: readonly string[];
  /** Set when a call is refused that a token with these scopes could make. */
  needed?: readonly string[];
}

export const CHALLENGES: WeakMap<IncomingMessage, Challenge> = new WeakMap();

/** The value of `WWW-Authenticate`. */
export function challengeText({ metadata, scopes, needed }: Challenge, hasToken: boolean): string {
  const error = needed ? "insufficient_scope" : hasToken ? "invalid_token" : undefined;
  const fields = Object.entries({ error, scope: (needed ?? scopes).join(" "), resource_metadata: metadata });
  return `Bearer ${fields.flatMap(([name, value]) => (value ? `${name}="${value}"` : [])).join(", ")}`.trim();
}
