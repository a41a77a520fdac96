import type { CompleteEntry } from "../audit/audit-log.js";
import type { Attempt } from "../guards/audit.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import type { Trace } from "../records/access.js";
import { MASK } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";

/** Masking a shorter secret would garble the message and hide next to nothing. */
const SHORTEST_SCRUBBED = 4;

const STANDS = "What the tool had done stands, so check before you repeat it.";

const NO_TRACE: Trace = { target: "", sentSecrets: [], storedSecrets: [] };

/** Audits a call that ended in `error`, and returns what the caller may be told. It never throws. */
export async function refuse(
  host: Host,
  where: "refusals" | "admissions" | CompleteEntry,
  attempt: Attempt,
  error: unknown,
  trace: Trace = NO_TRACE,
): Promise<ToolError> {
  const isUndone = typeof where === "string";
  const refusal = forCaller(host, error, trace, isUndone);
  const outcome = refusal.code === "internal" || refusal.code === "unavailable" ? "failed" : "refused";
  const end = { target: trace.target, outcome, reason: `${refusal.code}: ${refusal.message}` } as const;
  try {
    await (isUndone ? host.guards.audit(host, where, { ...attempt, ...end }) : where(end));
  } catch (unaudited) {
    host.log("error", `A refusal could not be audited: ${describeError(unaudited)}`);
  }
  return refusal;
}

function forCaller(host: Host, error: unknown, { sentSecrets, storedSecrets }: Trace, isUndone: boolean): ToolError {
  if (error instanceof ToolError) {
    // Stored secrets are not looked for here: whether a sent text came back masked would confirm a guess at one.
    const message = withoutSecrets(host, error.message, sentSecrets);
    return message === error.message ? error : new ToolError(error.code, message);
  }
  host.log("error", withoutSecrets(host, describeError(error), [...sentSecrets, ...storedSecrets]));
  const cause = host.store.dialect.explain(error);
  if (cause) return new ToolError("unavailable", `${cause} ${isUndone ? "Nothing was changed." : STANDS}`);
  return new ToolError(
    "internal",
    isUndone
      ? "The server failed, and nothing was changed. Its log has the cause."
      : `The server failed, and its log has the cause. ${STANDS}`,
  );
}

/** The config's secrets go first, or a caller could send a part of one as a secret and so hide it from the search. */
export function withoutSecrets({ config }: Host, text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SCRUBBED)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((scrubbed, secret) => scrubbed.replaceAll(secret, MASK), config.scrub?.(text) ?? text);
}
