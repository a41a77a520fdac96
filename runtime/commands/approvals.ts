import type { ServerCommand } from "./server-command.js";

export const APPROVAL_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "approvals",
    description: "List the calls that wait for a person, or allow or deny one.",
    lists: true,
    async run(_, { approvals }) {
      const waiting = await approvals.waiting();
      return {
        rows: waiting.map(({ id, caller, tool, arguments: sent }) => ({
          id,
          caller,
          tool,
          arguments: JSON.parse(sent),
        })),
      };
    },
  },
  {
    usage: "approvals allow <id>",
    description: "Let that call run once, when it is sent again within 10 minutes.",
    async run({ args: [id = ""] }, { approvals }) {
      const { tool, caller } = await approvals.decide(id, "allowed", "owner");
      return { note: `${caller} may now make that call of ${tool}, once.` };
    },
  },
  {
    usage: "approvals deny <id>",
    description: "Refuse that call.",
    async run({ args: [id = ""] }, { approvals }) {
      const { tool, caller } = await approvals.decide(id, "denied", "owner");
      return { note: `That call of ${tool} by ${caller} is refused.` };
    },
  },
];
