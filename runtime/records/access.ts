import type { Host } from "../host/host.js";
import type { Work } from "../store/work.js";

/** All pipe clients act for this account. */
export const OWNER_ACCOUNT = "@owner";

/** What the audit entry and the log need to know of a call, also of one that fails halfway. */
export interface Trace {
  target: string;
  readonly sentSecrets: string[];
  readonly storedSecrets: string[];
}

/** One account's way to its rows for the length of a call. Whoever holds one has been authorized. */
export interface Access {
  readonly host: Host;
  readonly account: string;
  readonly work: Work;
  readonly trace: Trace;
}
