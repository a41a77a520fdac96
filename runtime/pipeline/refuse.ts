import type { Attempt } from "../guards/audit.js";
import type { Host } from "../host/host.js";
import { describeError } from "../log.js";
import type { Trace } from "../records/access.js";
import { MASK } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";

/** Masking a shorter secret would garble the message and hide next to nothing. */
const SHORTEST_SCRUBBED = 4;

const NO_TRACE: Trace = { target: "", sentSecrets: [], storedSecrets: [] };

/** Audits a call that ended in `error`, and returns what the caller may be told. It never throws. */
export async function refuse(
  host: Host,
  share: "refusals" | "admissions",
  attempt: Attempt,
  error: unknown,
  trace: Trace = NO_TRACE,
): Promise<ToolError> {
  const refusal = forCaller(host, error, trace);
  const outcome = refusal.code === "internal" || refusal.code === "unavailable" ? "failed" : "refused";
  const reason = `${refusal.code}: ${refusal.message}`;
  try {
    await host.guards.audit(host, share, { ...attempt, target: trace.target, outcome, reason });
  } catch (unaudited) {
    host.log("error", `A refusal could not be audited: ${describeError(unaudited)}`);
  }
  return refusal;
}

function forCaller(host: Host, error: unknown, { sentSecrets, storedSecrets }: Trace): ToolError {
  if (error instanceof ToolError) {
    // Stored secrets are not looked for here: whether a sent text came back masked would confirm a guess at one.
    return sentSecrets.length === 0 ? error : new ToolError(error.code, scrub(error.message, sentSecrets));
  }
  host.log("error", scrub(describeError(error), [...sentSecrets, ...storedSecrets]));
  const cause = host.store.dialect.explain(error);
  if (cause) return new ToolError("unavailable", `${cause} Nothing was changed.`);
  return new ToolError("internal", "The server failed, and nothing was changed. Its log has the cause.");
}

function scrub(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_SCRUBBED)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((scrubbed, secret) => scrubbed.replaceAll(secret, MASK), text);
}
