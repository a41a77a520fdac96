import type { Server, Socket } from "node:net";
import { koffi, library } from "./native.js";

const libuv = library();
const defaultLoop = libuv<bigint>("void *uv_default_loop()");
const walk = libuv<void>("void uv_walk(void *loop, void *visit, void *argument)");
const hasRef = libuv("int uv_has_ref(void *handle)");
const fileno = libuv("int uv_fileno(void *handle, void *descriptor)");

/**
 * The system's handle of a pipe, which Node does not give out on Windows. Node exports libuv, which does, and the pipe
 * is known there as the one handle whose reference `unref` takes away.
 */
export function systemHandle(pipe: Socket | Server): bigint {
  pipe.unref();
  const others = referencedHandles();
  pipe.ref();
  const own = [...referencedHandles()].find((handle) => !others.has(handle));
  const descriptor = new BigUint64Array(1);
  if (own === undefined || fileno(own, descriptor) !== 0) throw new Error("The pipe is not open on the main thread.");
  return descriptor[0] as bigint;
}

function referencedHandles(): Set<bigint> {
  const { pointer, proto, register, unregister } = koffi();
  const handles: bigint[] = [];
  const visit = register((handle: bigint) => void handles.push(handle), pointer(proto("void", ["void *", "void *"])));
  walk(defaultLoop(), visit, null);
  unregister(visit);
  return new Set(handles.filter((handle) => hasRef(handle)));
}
