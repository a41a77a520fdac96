import type { Host } from "../host/host.js";
import { ToolError } from "../tool-error.js";

export class RateLimited extends ToolError {
  readonly retryAfterSeconds: number;

  constructor(what: string, waitMs: number) {
    const seconds = Math.max(1, Math.ceil(waitMs / 1000));
    const wait = seconds > 120 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`;
    super("rate_limited", `Too many ${what}. Try again in ${wait}.`);
    this.retryAfterSeconds = seconds;
  }
}

export async function limitRate(host: Host, key: string): Promise<void> {
  const waitMs = await host.rates.take(key, host.server.policy.rateLimit, host.now().getTime());
  if (waitMs !== undefined) throw new RateLimited("calls", waitMs);
}
