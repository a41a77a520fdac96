import { readFileSync, readlinkSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import type { Platform, RunningProcess } from "./platform.js";

const SOL_SOCKET = 1;
const SO_PEERCRED = process.arch === "ppc64" ? 21 : 17;

type Getsockopt = (fd: number, level: number, name: number, value: Int32Array, length: Uint32Array) => number;

let getsockopt: Getsockopt | undefined;

// Loaded on first use, so that a process that identifies nobody never pays for the native module.
function loadGetsockopt(): Getsockopt {
  const koffi: typeof import("koffi") = createRequire(import.meta.url)("koffi");
  // The C library that Node already has, whether glibc or musl.
  return koffi.load(null).func("int getsockopt(int fd, int level, int name, void *value, void *length)");
}

function peerPid(socket: Socket): number | undefined {
  // Node has no public way to a socket's descriptor.
  const fd = (socket as { _handle?: { fd?: number } | null })._handle?.fd;
  if (fd === undefined || fd < 0) return undefined;
  const pidUidGid = new Int32Array(3);
  try {
    getsockopt ??= loadGetsockopt();
  } catch {
    return undefined;
  }
  const status = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, pidUidGid, Uint32Array.of(pidUidGid.byteLength));
  // The pid is 0 for a peer in a namespace that this process cannot see.
  return status === 0 && pidUidGid[0] !== 0 ? pidUidGid[0] : undefined;
}

function readProcess(pid: number): RunningProcess | undefined {
  try {
    return {
      parentPid: Number(/^PPid:\s*(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0),
      // A program that is upgraded while it runs is still the same client.
      executable: readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, ""),
      argv: readFileSync(`/proc/${pid}/cmdline`, "utf8").replace(/\0$/, "").split("\0"),
      cwd: readlinkSync(`/proc/${pid}/cwd`),
    };
  } catch {
    return undefined;
  }
}

export const linux: Platform = { peerPid, readProcess };
