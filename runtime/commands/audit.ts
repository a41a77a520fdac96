import { readEntries } from "../access/audit/find-entries.js";
import { ToolError } from "../base/tool-error.js";
import type { ServerCommand } from "./server-command.js";

export const AUDIT_COMMAND: ServerCommand = {
  usage: "audit",
  description: "Print the audit log, oldest entry first.",
  options: [{ flags: "--limit <n>", description: "only the newest n entries" }],
  lists: true,
  async run({ options: { limit } }, { store }) {
    if (limit !== undefined && !/^[1-9]\d{0,8}$/.test(limit)) {
      throw new ToolError("invalid_arguments", "--limit takes a whole number above 0.");
    }
    const entries = await readEntries(store, limit === undefined ? undefined : Number(limit));
    return {
      rows: entries.map(({ time, caller, tool, target, outcome, reason, durationMs, requestId }) => ({
        ...{ time, caller, tool, target, outcome, reason },
        ...{ durationMs, requestId },
      })),
    };
  },
};
