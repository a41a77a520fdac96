import type { Transform } from "node:stream";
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
    return received(await agent, request, signal);
  };
}

/** A plain reply is read whole, or until it is past the limit. A compressed one is decoded only as far as it is read. */
function received(agent: Dispatcher, request: Dispatcher.DispatchOptions, signal: AbortSignal): Promise<Incoming> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let [size, stop, finish] = [0, (): void => {}, (): void => {}];
    let decoder: Transform | undefined;
    agent.dispatch(request, {
      onRequestStart(controller) {
        stop = () => controller.abort(signal.reason ?? new Error("The rest of the reply is not wanted."));
        if (signal.aborted) stop();
        else signal.addEventListener("abort", stop);
      },
      onResponseStart(controller, status, headers) {
        const get = (name: string): string | null => [headers[name] ?? []].flat().join(", ") || null;
        const newDecoder = DECODERS.get(get("content-encoding")?.toLowerCase() ?? "");
        finish = () => resolve({ status, headers: { get }, body: decoder ?? chunks });
        if (!newDecoder || request.method === "HEAD" || status === 204 || get("content-length") === "0") return;
        // Its reader meets any error, but may not have begun yet.
        decoder = newDecoder()
          .on("error", () => {})
          .on("drain", () => controller.resume())
          .on("close", stop);
        finish();
      },
      onResponseData(controller, chunk) {
        if (decoder) return decoder.write(chunk) || controller.pause();
        chunks.push(chunk);
        size += chunk.length;
        if (size <= LARGEST_REPLY_MIB * 2 ** 20) return;
        finish();
        stop();
      },
      onResponseEnd() {
        signal.removeEventListener("abort", stop);
        decoder?.off("close", stop).end();
        finish();
      },
      onResponseError(_, error) {
        signal.removeEventListener("abort", stop);
        decoder?.destroy(error);
        reject(error);
      },
    });
  });
}
