import { library } from "./native.js";
import type { Platform } from "./platform.js";
import { pidInOption } from "./socket-option.js";

const system = library("/usr/lib/libSystem.B.dylib");
const pidPath = system("int proc_pidpath(int pid, void *path, uint32_t size)");
const pidInfo = system("int proc_pidinfo(int pid, int flavor, uint64_t argument, void *info, int size)");
const sysctl = system("int sysctl(void *name, uint32_t parts, void *value, void *size, void *next, size_t nextSize)");

// From <sys/un.h>, <sys/sysctl.h> and <sys/proc_info.h>.
const SOL_LOCAL = 0;
const LOCAL_PEERPID = 2;
const CTL_KERN = 1;
const KERN_PROCARGS2 = 49;
const ARG_MAX = 1024 * 1024;
const PROC_PIDPATHINFO_MAXSIZE = 4096;
/** `struct proc_bsdshortinfo`, and `pbsi_ppid` in it. */
const PARENT = { flavor: 13, size: 64, offset: 4 };
/** `struct proc_vnodepathinfo`, and `pvi_cdir.vip_path` in it. */
const CWD = { flavor: 9, size: 2352, offset: 152 };

export const macos: Platform = {
  peerPid: (socket) => pidInOption(socket, SOL_LOCAL, LOCAL_PEERPID, 1),
  readProcess: (pid) => ({
    parentPid: infoOn(pid, PARENT).readUInt32LE(),
    executable: executableOf(pid),
    argv: argumentsOf(pid),
    cwd: textIn(infoOn(pid, CWD)),
  }),
};

function infoOn(pid: number, { flavor, size, offset }: typeof PARENT): Buffer {
  const info = Buffer.alloc(size);
  if (pidInfo(pid, flavor, 0, info, size) !== size) throw new Error("proc_pidinfo failed.");
  return info.subarray(offset);
}

function executableOf(pid: number): string {
  const path = Buffer.alloc(PROC_PIDPATHINFO_MAXSIZE);
  if (pidPath(pid, path, path.length) <= 0) throw new Error("proc_pidpath failed.");
  return textIn(path);
}

/** The kernel gives their count, the path that was executed, padding, the arguments, and then the environment. */
function argumentsOf(pid: number): string[] {
  const area = Buffer.alloc(ARG_MAX);
  const size = BigUint64Array.of(BigInt(area.length));
  const name = Int32Array.of(CTL_KERN, KERN_PROCARGS2, pid);
  if (sysctl(name, name.length, area, size, null, 0) !== 0) throw new Error("sysctl failed.");
  return area
    .toString("utf8", 4, Number(size[0]))
    .replace(/^[^\0]*\0+/, "")
    .split("\0", area.readInt32LE());
}

function textIn(bytes: Buffer): string {
  return bytes.toString("utf8", 0, bytes.indexOf(0));
}
