import { koffi, library } from "./native.js";
import type { Platform, RunningProcess } from "./platform.js";
import { systemHandle } from "./system-handle.js";
import { kernel32, localFree, succeeded, withProcess } from "./win32.js";

const clientPid = kernel32("int __stdcall GetNamedPipeClientProcessId(void *pipe, void *pid)");
const imageName = kernel32(
  "int __stdcall QueryFullProcessImageNameW(void *process, uint32_t flags, void *name, void *size)",
);
const processTimes = kernel32(
  "int __stdcall GetProcessTimes(void *process, void *created, void *exited, void *kernel, void *user)",
);
const readMemory = kernel32(
  "int __stdcall ReadProcessMemory(void *process, void *address, void *bytes, size_t size, void *read)",
);
const queryProcess = library("ntdll.dll")(
  "int __stdcall NtQueryInformationProcess(void *process, int kind, void *info, uint32_t size, void *written)",
);
const splitCommandLine = library("shell32.dll")<bigint | null>(
  "void * __stdcall CommandLineToArgvW(str16 line, void *count)",
);

const PROCESS_VM_READ = 0x10;
const LONGEST_PATH = 32_768;

// Offsets in the structures of <winternl.h>. The header leaves the current directory's member unnamed.
const POINTER = process.arch === "ia32" ? 4 : 8;
const BASIC_INFORMATION = { kind: 0, size: 6 * POINTER, peb: POINTER, parentPid: 5 * POINTER };
const PEB = { processParameters: 4 * POINTER };
const PARAMETERS = { currentDirectory: 16 + 5 * POINTER, commandLine: 16 + 12 * POINTER };

export const windows: Platform = {
  peerPid(socket) {
    const pid = new Uint32Array(1);
    return clientPid(systemHandle(socket), pid) ? pid[0] : undefined;
  },
  readProcess: (pid) => withProcess(pid, describe, PROCESS_VM_READ),
};

function describe(process: bigint): RunningProcess {
  const info = Buffer.alloc(BASIC_INFORMATION.size);
  succeeded(queryProcess(process, BASIC_INFORMATION.kind, info, info.length, null) >= 0, "NtQueryInformationProcess");
  const peb = pointerIn(info, BASIC_INFORMATION.peb);
  const parameters = pointerIn(memoryAt(process, peb + BigInt(PEB.processParameters), POINTER), 0);
  return {
    parentPid: info.readUInt32LE(BASIC_INFORMATION.parentPid),
    executable: executableOf(process),
    argv: argumentsIn(textAt(process, parameters + BigInt(PARAMETERS.commandLine))),
    cwd: textAt(process, parameters + BigInt(PARAMETERS.currentDirectory)),
    startedAt: startOf(process),
  };
}

function pointerIn(bytes: Buffer, offset: number): bigint {
  return koffi().decode(bytes, offset, "void *");
}

function memoryAt(process: bigint, address: bigint, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  succeeded(readMemory(process, address, bytes, size, null), "ReadProcessMemory");
  return bytes;
}

/** Reads a `UNICODE_STRING`, which has its length in bytes and then where its text is. */
function textAt(process: bigint, address: bigint): string {
  const header = memoryAt(process, address, 2 * POINTER);
  return memoryAt(process, pointerIn(header, POINTER), header.readUInt16LE()).toString("utf16le");
}

function executableOf(process: bigint): string {
  const name = Buffer.alloc(2 * LONGEST_PATH);
  const length = Uint32Array.of(LONGEST_PATH);
  succeeded(imageName(process, 0, name, length), "QueryFullProcessImageName");
  return name.toString("utf16le", 0, 2 * Number(length[0]));
}

function argumentsIn(line: string): string[] {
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
