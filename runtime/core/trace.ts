import { randomBytes } from "node:crypto";
import type { Scrub } from "../guards/scrubber.js";
import { MASK } from "../text/mask.js";

/** Masking a shorter secret would garble the message and hide next to nothing. */
const SHORTEST_MASKED = 4;

/** What the audit entry and the log need to know of a call, also of one that fails halfway. */
export interface Trace {
  /** Tells its request from every other, also on another replica. */
  readonly requestId: string;
  readonly began: number;
  target: string;
  /** For the entry of a call that succeeds. */
  reason: string;
  readonly sentSecrets: string[];
  readonly storedSecrets: string[];
}

const PROCESS_ID = `${randomBytes(6).toString("hex")}-`;
let requests = 0;

/** What an audit entry says of its request's course. */
export function timingOf({ requestId, began }: Trace): { readonly requestId: string; readonly durationMs: number } {
  return { requestId, durationMs: Math.round((performance.now() - began) * 1000) / 1000 };
}

export const newTrace = (target = "", sentSecrets: string[] = []): Trace => ({
  requestId: PROCESS_ID + (++requests).toString(36),
  began: performance.now(),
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
