import { setSwitch } from "../access/switches.js";
import type { Command } from "../definition/extension.js";
import type { Host } from "../host/host.js";

export const SWITCH_COMMAND: Command<Host> = {
  usage: "switch <name> <on|off>",
  description: "Set a master switch, from the next call on.",
  async run({ args: [name = "", state] }, host) {
    await setSwitch(host, name, state === "on");
    return { note: `The switch ${name} is ${state}.` };
  },
};
