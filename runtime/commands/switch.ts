import type { ServerCommand } from "./server-command.js";

export const SWITCH_COMMAND: ServerCommand = {
  usage: "switch <name> <on|off>",
  description: "Set a master switch, from the next call on.",
  async run({ args: [name = "", state] }, { switches }) {
    await switches.set(name, state === "on");
    return { note: `The switch ${name} is ${state}.` };
  },
};
