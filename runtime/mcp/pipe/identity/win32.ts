import { type Library, library, type NativeFunction } from "./native.js";

export const kernel32: Library = library("kernel32.dll");

const openProcess = kernel32<bigint | null>("void * __stdcall OpenProcess(uint32_t access, int inherit, uint32_t pid)");
export const closeHandle: NativeFunction<number> = kernel32("int __stdcall CloseHandle(void *handle)");
export const localFree: NativeFunction<unknown> = kernel32("void * __stdcall LocalFree(void *memory)");

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;

/** Most of the Windows API answers a failure with 0 or null. */
export function succeeded<Result>(result: Result, call: string): NonNullable<Result> {
  if (!result) throw new Error(`${call} failed.`);
  return result;
}

export function withProcess<Result>(pid: number, read: (process: bigint) => Result, moreAccess = 0): Result {
  const process = succeeded(openProcess(PROCESS_QUERY_LIMITED_INFORMATION | moreAccess, 0, pid), "OpenProcess");
  try {
    return read(process);
  } finally {
    closeHandle(process);
  }
}
