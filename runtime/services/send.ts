import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { proxyAgentFor, type Variables } from "./outgoing.js";

/** As much of a `Response` as a service's reply needs. */
export interface Incoming {
  readonly status: number;
  readonly headers: Pick<Headers, "get">;
  readonly body: AsyncIterable<Uint8Array> | null;
}

export interface Sending {
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly body?: string;
  readonly signal: AbortSignal;
  readonly redirect: "manual";
}

/** As much of `fetch` as a request to a service needs. */
export type Send = (url: URL, sending: Sending) => Promise<Incoming>;

const USUAL_HEADERS = { "user-agent": "node", "accept-encoding": "gzip" };
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Sends without `fetch`, whose web streams take longer than all the rest of a call. */
export function sender(env: Variables): Send {
  let agent: ReturnType<typeof proxyAgentFor> | undefined;
  return async ({ origin, pathname, search }, { method, headers, body, signal }) => {
    agent ??= proxyAgentFor(env);
    const request = {
      origin,
      path: pathname + search,
      method,
      headers: Object.assign({}, USUAL_HEADERS, headers),
      body,
      signal,
    };
    const reply = await (await agent).request(request);
    const get = (name: string): string | null => {
      const value = reply.headers[name];
      return Array.isArray(value) ? value.join(", ") : (value ?? null);
    };
    const isEmpty = method === "HEAD" || reply.statusCode === 204 || get("content-length") === "0";
    const decoder = isEmpty ? undefined : DECODERS.get(get("content-encoding")?.toLowerCase() ?? "");
    const decoded: Readable = decoder ? pipeline(reply.body, decoder(), () => {}) : reply.body;
    return { status: reply.statusCode, headers: { get }, body: decoded };
  };
}
