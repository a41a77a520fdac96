import { ToolError } from "../base/tool-error.js";
import type { ServerCommand } from "./server-command.js";

const MINUTE_MS = 60_000;
const UNIT_MS: Record<string, number> = { s: 1000, m: MINUTE_MS, h: 60 * MINUTE_MS, d: 24 * 60 * MINUTE_MS };

export const VAULT_COMMANDS: readonly ServerCommand[] = [
  {
    usage: "password set",
    description: "Encrypt the store with a password, or change it.",
    readsPassword: true,
    setsPassword: true,
    async run({ password = "", signal }, { vault }) {
      await vault.setPassword(password, signal);
      return { note: "The store is encrypted. Nothing can open it without this password, so keep it safe." };
    },
  },
  {
    usage: "lock",
    description: "Close the vault, and forget its key.",
    isForAnyone: true,
    async run(_, { vault }) {
      await vault.lock();
      return { note: "The vault is locked." };
    },
  },
  {
    usage: "unlock",
    description: "Open the vault in the running host.",
    noteWithoutHost: "The vault opens, but no host is running to keep it open. Start `serve`, and unlock it then.",
    async run(_, { vault }) {
      vault.keepOpen();
      return { note: "The vault is unlocked." };
    },
  },
  {
    usage: "autolock [time]",
    description: "Set the idle time after which the vault locks, such as 15m, 8h or off. Without one, print it.",
    async run({ args: [time] }, { vault }) {
      if (time !== undefined) await vault.setIdle(milliseconds(time));
      const [unit, unitMs = 1] = Object.entries(UNIT_MS).findLast(([, ms]) => vault.idleMs % ms === 0) ?? [];
      return { text: vault.idleMs === 0 ? "off" : `${vault.idleMs / unitMs}${unit}` };
    },
  },
];

function milliseconds(time: string): number {
  if (time === "off") return 0;
  const [, count, unit = ""] = /^([1-9]\d{0,3}) ?([smhd])$/.exec(time) ?? [];
  if (count) return Number(count) * (UNIT_MS[unit] ?? 0);
  throw new ToolError("invalid_arguments", "A time is a whole number with s, m, h or d, such as 15m; or off.");
}
