import { RateLimited } from "../base/tool-error.js";
import type { Rate } from "../definition/policy.js";
import type { RateWindows } from "../store/rate-windows.js";

export class RateLimits {
  constructor(
    private readonly windows: RateWindows,
    private readonly now: () => Date,
  ) {}

  /** Counts one of `what`, and throws if that is one too many. */
  async take(what: string, key: string, rate: Rate): Promise<void> {
    const waitMs = await this.windows.take(key, rate, this.now().getTime());
    if (waitMs !== undefined) throw new RateLimited(what, waitMs);
  }

  giveBack(key: string): Promise<void> {
    return this.windows.giveBack(key);
  }
}
