import type { Server, Socket } from "node:net";
import { koffi, library } from "./native.js";
import { systemHandle } from "./system-handle.js";
import { closeHandle, kernel32, localFree, succeeded, withProcess } from "./win32.js";

const advapi32 = library("advapi32.dll");
const openToken = advapi32("int __stdcall OpenProcessToken(void *process, uint32_t access, _Out_ void **token)");
const tokenInformation = advapi32(
  "int __stdcall GetTokenInformation(void *token, int kind, void *info, uint32_t size, void *written)",
);
const spellSid = advapi32("int __stdcall ConvertSidToStringSidW(void *sid, _Out_ void **text)");
const parseDescriptor = advapi32(
  "int __stdcall ConvertStringSecurityDescriptorToSecurityDescriptorW(str16 text, uint32_t revision, _Out_ void **descriptor, void *size)",
);
const setSecurity = advapi32("int __stdcall SetKernelObjectSecurity(void *handle, uint32_t parts, void *descriptor)");
const serverPid = kernel32("int __stdcall GetNamedPipeServerProcessId(void *pipe, void *pid)");

const TOKEN_QUERY = 0x8;
const TOKEN_USER = 1;
/** More than a `TOKEN_USER` with the longest SID. */
const TOKEN_USER_BYTES = 256;
const SDDL_REVISION_1 = 1;
const DACL_SECURITY_INFORMATION = 0x4;

/** Replaces a named pipe's access list, which lets everyone read, with one that names this process's user alone. */
export function restrictToUser(server: Server): void {
  const descriptor = [null];
  const onlyThisUser = `D:P(A;;FA;;;${userOf(process.pid)})`;
  succeeded(parseDescriptor(onlyThisUser, SDDL_REVISION_1, descriptor, null), "Parsing a security descriptor");
  try {
    succeeded(setSecurity(systemHandle(server), DACL_SECURITY_INFORMATION, descriptor[0]), "SetKernelObjectSecurity");
  } finally {
    localFree(descriptor[0]);
  }
}

/** Pipe names belong to nobody, so another user can take the host's while it is down. */
export function isServedByUser(socket: Socket): boolean {
  try {
    const pid = new Uint32Array(1);
    succeeded(serverPid(systemHandle(socket), pid), "GetNamedPipeServerProcessId");
    return userOf(Number(pid[0])) === userOf(process.pid);
  } catch {
    return false;
  }
}

function userOf(pid: number): string {
  const [token, text] = [[null], [null]];
  const user = Buffer.alloc(TOKEN_USER_BYTES);
  withProcess(pid, (process) => succeeded(openToken(process, TOKEN_QUERY, token), "OpenProcessToken"));
  try {
    succeeded(tokenInformation(token[0], TOKEN_USER, user, user.length, new Uint32Array(1)), "GetTokenInformation");
    succeeded(spellSid(koffi().decode(user, "void *"), text), "ConvertSidToStringSid");
    return koffi().decode.string16(text[0]);
  } finally {
    localFree(text[0]);
    closeHandle(token[0]);
  }
}
