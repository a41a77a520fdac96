import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { proxyAgentFor, type Variables } from "./outgoing.js";

/** As much of a `Response` as a service's reply needs. */
export interface Incoming {
  readonly status: number;
  readonly headers: Pick<Headers, "get">;
  readonly body: AsyncIterable<Uint8Array> | Iterable<Uint8Array> | null;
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

export const LARGEST_REPLY_MIB = 10;
const USUAL_HEADERS = { "user-agent": "node", "accept-encoding": "gzip" };
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Sends without `fetch`, whose streams take longer than all the rest of a call. */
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
    };
    const reply = await received(await agent, request, signal);
    const get = (name: string): string | null => {
      const value = reply.headers[name];
      return Array.isArray(value) ? value.join(", ") : (value ?? null);
    };
    const { status, chunks } = reply;
    const decoder = chunks.length > 0 && DECODERS.get(get("content-encoding")?.toLowerCase() ?? "");
    return { status, headers: { get }, body: decoder ? pipeline(Readable.from(chunks), decoder(), () => {}) : chunks };
  };
}

interface Received {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  readonly chunks: Buffer[];
}

/** It stops reading once the reply is past the limit, which its reader then finds too. */
function received(agent: Dispatcher, request: Dispatcher.DispatchOptions, signal: AbortSignal): Promise<Received> {
  const reply: Received = { status: 0, headers: {}, chunks: [] };
  let [size, stop] = [0, (): void => {}];
  return new Promise<Received>((resolve, reject) => {
    agent.dispatch(request, {
      onRequestStart(controller) {
        stop = () => controller.abort(signal.reason);
        if (signal.aborted) stop();
        else signal.addEventListener("abort", stop);
      },
      onResponseStart: (_, status, headers) => Object.assign(reply, { status, headers }),
      onResponseData(controller, chunk) {
        reply.chunks.push(chunk);
        size += chunk.length;
        if (size <= LARGEST_REPLY_MIB * 2 ** 20) return;
        resolve(reply);
        controller.abort(new RangeError("The reply is too large."));
      },
      onResponseEnd: () => resolve(reply),
      onResponseError: (_, error) => reject(error),
    });
  }).finally(() => signal.removeEventListener("abort", stop));
}
