import { createRequire } from "node:module";

type Koffi = typeof import("koffi");

/** Calls a C function. A pointer is a bigint, a typed array or null. */
export type NativeFunction<Result> = (...args: unknown[]) => Result;

/** Declares a function of a library by its C prototype. */
export type Library = <Result = number>(prototype: string) => NativeFunction<Result>;

/** Loaded on first use, so that a process that identifies nobody never pays for the native module. */
export function koffi(): Koffi {
  return createRequire(import.meta.url)("koffi");
}

/** Nothing is loaded before the first call. With no file, it is Node itself and the C library that it has. */
export function library(file: string | null = null): Library {
  return <Result>(prototype: string) => {
    let call: NativeFunction<Result> | undefined;
    return (...args: unknown[]) => {
      call ??= koffi().load(file).func(prototype);
      return call(...args);
    };
  };
}
