import type { Socket } from "node:net";
import koffi from "koffi";
import { expect, test, vi } from "vitest";
import { macos } from "../../runtime/mcp/pipe/identity/macos.js";

// Stands in for libSystem, with the structures of its headers as koffi lays them out.
vi.mock("../../runtime/mcp/pipe/identity/native.js", () => ({
  library:
    () =>
    (prototype: string) =>
    (...args: unknown[]) =>
      SYSTEM[koffi.proto(prototype.replace("(", `_${declared++}(`)).name.replace(/_\d+$/, "")](...args),
}));
let declared = 0;

const members = (type: string, names: string) => Object.fromEntries(names.split(" ").map((name) => [name, type]));
const shortInfo = koffi.struct({
  ...members("uint32_t", "pid ppid pgid status"),
  comm: "char [16]",
  ...members("uint32_t", "flags uid gid ruid rgid svuid svgid rfu"),
});
const stat = koffi.struct({
  dev: "uint32_t",
  ...members("uint16_t", "mode nlink"),
  ino: "uint64_t",
  ...members("uint32_t", "uid gid"),
  ...members("int64_t", "atime atimensec mtime mtimensec ctime ctimensec birthtime birthtimensec size blocks"),
  ...members("uint32_t", "blksize flags gen rdev"),
  qspare: "int64_t [2]",
});
const vnodePath = koffi.struct({ stat, type: "int", pad: "int", fsid: "int32_t [2]", path: "char [1024]" });
const vnodePathInfo = koffi.struct({ cdir: vnodePath, rdir: vnodePath });

const PID = 700;
const SYSTEM = {
  getsockopt(fd, level, name, value) {
    value[0] = PID;
    return fd === 9 && level === 0 && name === 2 ? 0 : -1;
  },
  proc_pidpath: (pid, path) => (pid === PID ? path.write("/opt/bin/node\0") : 0),
  proc_pidinfo(pid, flavor, _, info, size) {
    const type = { 13: shortInfo, 9: vnodePathInfo }[flavor];
    if (pid !== PID || size < koffi.sizeof(type)) return 0;
    if (type === shortInfo) info.writeUInt32LE(600, koffi.offsetof(shortInfo, "ppid"));
    else info.write("/Users/adá\0", koffi.offsetof(vnodePath, "path"));
    return koffi.sizeof(type);
  },
  sysctl(name, parts, area, size) {
    if (String(name.slice(0, parts)) !== `1,49,${PID}`) return -1;
    area.writeInt32LE(4);
    size[0] = BigInt(4 + area.write("/opt/bin/node\0\0\0node\0my client.js\0\0last\0TOKEN=hunter2\0", 4));
    return 0;
  },
};

test("asks the socket for its peer", () => {
  expect(macos.peerPid({ _handle: { fd: 9 } } as unknown as Socket)).toBe(PID);
  expect(macos.peerPid({ _handle: null } as unknown as Socket)).toBeUndefined();
});

test("reads a process, and stops before its environment", () => {
  expect(macos.readProcess(PID)).toEqual({
    parentPid: 600,
    executable: "/opt/bin/node",
    argv: ["node", "my client.js", "", "last"],
    cwd: "/Users/adá",
  });
});

test("throws for a process that the system does not tell of", () => {
  expect(() => macos.readProcess(PID + 1)).toThrow("proc_pidinfo");
});
