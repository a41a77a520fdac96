import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { milliseconds } from "../language/duration.js";

/** Node's timers fire at once when asked to wait for 25 days. */
const LONGEST = "24d";

export function checkTimeouts({ spec, tools }: Draft, report: Reporter): void {
  for (const holder of [{ path: ["server"], spec: spec.server }, ...tools]) {
    const timeout = holder.spec?.timeout;
    if (!timeout || milliseconds(timeout) <= milliseconds(LONGEST)) continue;
    const path = [...holder.path, "timeout"];
    report.atValue(path, "bad-value", {
      owner: path.join("."),
      problem: "is too long.",
      allowed: `${LONGEST} or less`,
    });
  }
}
