import { readFileSync, readlinkSync } from "node:fs";
import type { Platform } from "./platform.js";
import { pidInOption } from "./socket-option.js";

const SOL_SOCKET = 1;
const SO_PEERCRED = process.arch === "ppc64" ? 21 : 17;

export const linux: Platform = {
  peerPid: (socket) => pidInOption(socket, SOL_SOCKET, SO_PEERCRED, 3),
  readProcess: (pid) => ({
    parentPid: Number(/^PPid:\s*(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0),
    // A program that is upgraded while it runs is still the same client.
    executable: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ""),
    argv: readFileSync(`/proc/${pid}/cmdline`, "utf8").replace(/\0$/, "").split("\0"),
    cwd: readlinkSync(`/proc/${pid}/cwd`),
  }),
};
