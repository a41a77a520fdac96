import { OWNER_ACCOUNT } from "../definition/identify.js";
import { describeFailure } from "../store/store.js";
import type { Database } from "../store/tables.js";
import type { ConsoleParts } from "./parts.js";

export const OWNER_IN_CONSOLE = "owner (console)";

/** Notes a change that the owner has made, as `console.DEED`. In a `transaction`, the entry commits with the change. */
export function noteChange(
  { audit }: ConsoleParts,
  deed: string,
  target: string,
  transaction?: Database,
): Promise<void> {
  const sender = { account: OWNER_ACCOUNT, caller: OWNER_IN_CONSOLE };
  return audit.note({ ...sender, tool: `console.${deed}`, target, outcome: "ok", reason: "" }, transaction);
}

/**
 * For a change to who may do what. The entry follows the change and cannot fail it: a full disk must not keep the owner
 * from taking access away, or from seeing a token that now exists.
 */
export function auditChange(parts: ConsoleParts, deed: string, target = ""): Promise<void> {
  return noteChange(parts, deed, target).catch((error) =>
    parts.log("error", `console.${deed} was done, but not audited: ${describeFailure(parts.store, error)}`),
  );
}
