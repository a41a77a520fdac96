import type { Socket } from "node:net";
import { library } from "./native.js";

const getsockopt = library()("int getsockopt(int fd, int level, int name, void *value, void *length)");

/** Reads an option of a Unix socket whose value is `count` integers, the first of them the peer's pid. */
export function pidInOption(socket: Socket, level: number, name: number, count: number): number | undefined {
  // Node has no public way to a socket's descriptor.
  const fd = (socket as { _handle?: { fd?: number } | null })._handle?.fd ?? -1;
  const value = new Int32Array(count);
  const status = getsockopt(fd, level, name, value, Uint32Array.of(value.byteLength));
  // The pid is 0 for a peer in a namespace that this process cannot see.
  return status === 0 && value[0] !== 0 ? value[0] : undefined;
}
