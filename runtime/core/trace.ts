import type { Scrub } from "../guards/scrubber.js";
import { MASK } from "../text/mask.js";

/** Masking a shorter secret would garble the message and hide next to nothing. */
const SHORTEST_MASKED = 4;

/** What the audit entry and the log need to know of a call, also of one that fails halfway. */
export interface Trace {
  target: string;
  /** For the entry of a call that succeeds. */
  reason: string;
  readonly sentSecrets: string[];
  readonly storedSecrets: string[];
}

export const newTrace = (target = "", sentSecrets: string[] = []): Trace => ({
  target,
  reason: "",
  sentSecrets,
  storedSecrets: [],
});

/** The config's secrets go first, or a caller could send a part of one as a secret and so hide it from the search. */
export function withoutSecrets(text: string, scrub: Scrub | undefined, ...secrets: (readonly string[])[]): string {
  return secrets
    .flat()
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, MASK), scrub?.(text) ?? text);
}
