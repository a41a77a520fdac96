import { AuditLog } from "../access/audit/audit-log.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import { describeFailure } from "../store/store.js";
import type { ConsoleParts } from "./parts.js";

/**
 * Notes a change that the owner has made to who may do what, as `console.DEED`. The entry follows the change and cannot
 * fail it: a full disk must not keep the owner from taking access away, or from seeing a token that now exists.
 */
export async function auditChange(parts: ConsoleParts, deed: string, target = ""): Promise<void> {
  const tool = `console.${deed}`;
  await new AuditLog(parts)
    .note({ account: OWNER_ACCOUNT, caller: "owner (console)", tool, target, outcome: "ok", reason: "" })
    .catch((error) => parts.log("error", `${tool} was done, but not audited: ${describeFailure(parts.store, error)}`));
}
