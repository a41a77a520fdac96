import type { CallerValue } from "../schema/keywords.js";

/** An argument's place in the path of a request. */
export const PLACEHOLDER: RegExp = /\{([^{}]+)\}/g;

export const isSafeMethod = (method: string): boolean => method === "GET" || method === "HEAD";

/** Where a request's values go, unless they say otherwise. */
export const usualPlace = (method: string): "query" | "body" =>
  isSafeMethod(method) || method === "DELETE" ? "query" : "body";

/** A value of `headers` or `send`. Nothing for a `$word` that means nothing. */
export function readSupplied(written: string): string | CallerValue | { readonly config: string } | undefined {
  const [, kind, name = ""] = /^\$(config|claims)\.(.*)/s.exec(written) ?? [];
  if (kind) return kind === "config" ? { config: name } : { claim: name };
  if (written === "$account") return { account: true };
  return written.startsWith("$$") ? written.slice(1) : written.startsWith("$") ? undefined : written;
}
