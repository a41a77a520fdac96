import { koffi, library } from "./native.js";
import type { Platform } from "./platform.js";
import { systemHandle } from "./system-handle.js";
import { kernel32, localFree, succeeded, withProcess } from "./win32.js";

const clientPid = kernel32("int __stdcall GetNamedPipeClientProcessId(void *pipe, void *pid)");
const imageName = kernel32(
  "int __stdcall QueryFullProcessImageNameW(void *process, uint32_t flags, void *name, void *size)",
);
const processTimes = kernel32(
  "int __stdcall GetProcessTimes(void *process, void *created, void *exited, void *kernel, void *user)",
);
const queryProcess = library("ntdll.dll")(
  "int __stdcall NtQueryInformationProcess(void *process, int kind, void *info, uint32_t size, void *written)",
);
const splitCommandLine = library("shell32.dll")<bigint | null>(
  "void * __stdcall CommandLineToArgvW(str16 line, void *count)",
);

const POINTER_BYTES = process.arch === "ia32" ? 4 : 8;
const LONGEST_TEXT = 32_768;
/** `PROCESS_BASIC_INFORMATION` has six members of a pointer's size, and the last is the parent's pid. */
const BASIC_INFORMATION = { kind: 0, size: 6 * POINTER_BYTES };
/** A `UNICODE_STRING`, which begins with its length in bytes, and after it the text. */
const COMMAND_LINE_INFORMATION = { kind: 60, size: 2 * POINTER_BYTES + 2 * LONGEST_TEXT };

/** No documented call gives another process's folder, so a script that is named by a relative path is unverified. */
export const windows: Platform = {
  peerPid(socket) {
    const pid = new Uint32Array(1);
    return clientPid(systemHandle(socket), pid) ? pid[0] : undefined;
  },
  readProcess: (pid) =>
    withProcess(pid, (process) => ({
      parentPid: infoOn(process, BASIC_INFORMATION).readUInt32LE(5 * POINTER_BYTES),
      executable: executableOf(process),
      argv: argumentsOf(process),
      startedAt: startOf(process),
    })),
};

function infoOn(process: bigint, { kind, size }: typeof BASIC_INFORMATION): Buffer {
  const info = Buffer.alloc(size);
  succeeded(queryProcess(process, kind, info, size, null) >= 0, "NtQueryInformationProcess");
  return info;
}

function executableOf(process: bigint): string {
  const name = Buffer.alloc(2 * LONGEST_TEXT);
  const length = Uint32Array.of(LONGEST_TEXT);
  succeeded(imageName(process, 0, name, length), "QueryFullProcessImageName");
  return name.toString("utf16le", 0, 2 * Number(length[0]));
}

function argumentsOf(process: bigint): string[] {
  const info = infoOn(process, COMMAND_LINE_INFORMATION);
  const line = info.subarray(2 * POINTER_BYTES).toString("utf16le", 0, info.readUInt16LE());
  // Given no text, the splitter would answer with the host's own path.
  if (line === "") return [];
  const count = new Int32Array(1);
  const argv = succeeded(splitCommandLine(line, count), "CommandLineToArgv");
  try {
    return koffi().decode(argv, "str16", Number(count[0]));
  } finally {
    localFree(argv);
  }
}

function startOf(process: bigint): bigint {
  const [created, unused] = [new BigUint64Array(1), new BigUint64Array(1)];
  succeeded(processTimes(process, created, unused, unused, unused), "GetProcessTimes");
  return created[0] as bigint;
}
