import { readEntries } from "../audit/find-entries.js";
import type { Command } from "../definition/extension.js";
import type { Host } from "../host/host.js";
import { ToolError } from "../tool-error.js";

export const AUDIT_COMMAND: Command<Host> = {
  usage: "audit",
  description: "Print the audit log, oldest entry first.",
  options: [{ flags: "--limit <n>", description: "only the newest n entries" }],
  lists: true,
  async run({ options: { limit } }, host) {
    if (limit !== undefined && !/^[1-9]\d{0,8}$/.test(limit)) {
      throw new ToolError("invalid_arguments", "--limit takes a whole number above 0.");
    }
    const entries = await readEntries(host.store, limit === undefined ? undefined : Number(limit));
    return {
      rows: entries.map(({ time, caller, tool, target, outcome, reason }) => ({
        time,
        caller,
        tool,
        target,
        outcome,
        reason,
      })),
    };
  },
};
